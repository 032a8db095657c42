# Every target sets up what it needs in .venvs/. Paths are relative, so the checkout may have any name.

ENV ?= default
ARGS ?=
BENCH ?= $(filter-out benchmarks/_%,$(sort $(wildcard benchmarks/*.py)))
export PYTHON BLENDER
# The tests start hundreds of processes, and without cached bytecode each would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

# Any recent Python can run the set-up, but advise only those that have a bpy wheel.
ANY_PYTHON = tools/find_python.sh 3.11 3.13 3.12 3.14 2>/dev/null || tools/find_python.sh 3.11 3.13
SET_UP = python="$$($(ANY_PYTHON))" && "$$python" tools/environment.py
FIND_BLENDER = blender="$$(tools/find_blender.sh)"
BIN = .venvs/$(ENV)/bin
LINT_BIN = .venvs/lint/bin
NUMPY2_BIN = .venvs/numpy-2/bin
DEMO = out/demo
# Labels, seeds, walls and datasets, in about four minutes of CPU time.
WINDOWS_TESTS = tests/blender/own/test_label_scene.py tests/blender/own/test_classes.py tests/raster/visibility \
	tests/wall/test_commands.py tests/wall/test_export.py tests/wall/checks/test_checks.py \
	tests/released/test_stored.py tests/dataset/exports/test_export.py tests/cli/test_encodings.py tests/windows
# Wine makes no symbolic links.
WINDOWS_TESTS += --deselect tests/dataset/exports/test_export.py::test_an_earlier_export_is_replaced_whole

.PHONY: help demo test sweep test-blender test-install test-gui test-windows test-models fuzz lint format build bench pictures sidebar-pictures page-pictures clean env test-env lint-env

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile
	@echo 'Settings: PYTHON=path BLENDER=path ENV=default|bpy-4.2|numpy-2 ARGS="pytest arguments" BENCH=files'

demo: env ## Build and check the example wall, and render a few samples into out/demo
	rm -rf $(DEMO) && mkdir -p $(DEMO)
	$(BIN)/scenetally wall build examples/bricks.csv -o $(DEMO)/wall.blend
	$(BIN)/scenetally wall check $(DEMO)/wall.blend examples/bricks.csv
	$(BIN)/scenetally generate -o $(DEMO)/samples --task pile.count,stack.count,fixture.count,carousel.count --set look=natural --size 900x600 --samples 4 --engine cycles --blend
	@echo
	@echo "Open $(DEMO)/samples/index.html in a browser: the images with their questions, answers and boxes."
	@echo "Open $(DEMO)/wall.blend in Blender: the wall of examples/bricks.csv."

test: test-env ## Run the tests on the bpy wheel
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

test-blender: ## Run the same tests inside a real Blender
	@$(SET_UP) numpy-2 --tests
	$(FIND_BLENDER) && $(NUMPY2_BIN)/python tools/pytest_in_blender.py "$$blender" $(ARGS)

test-install: test-env ## Install the zip, the wheel and a git URL, and use each
	$(FIND_BLENDER) && SCENETALLY_BLENDER="$$blender" $(BIN)/python -m pytest tests/packaging $(ARGS)

test-gui: test-env ## Click through the sidebar in a real Blender under Xvfb
	@command -v Xvfb >/dev/null || { echo "This needs Xvfb. On Debian or Ubuntu, run: apt-get install xvfb xauth" >&2; exit 1; }
	$(FIND_BLENDER) && SCENETALLY_BLENDER="$$blender" $(BIN)/python -m pytest tests/gui $(ARGS)

test-windows: ## Run the label, seed, wall and dataset tests on Windows Python and bpy, under Wine
	python="$$($(ANY_PYTHON))" && "$$python" tools/windows.py -m pytest $(or $(ARGS),$(WINDOWS_TESTS))

test-models: ## Evaluate and train SmolVLM-256M, with torch in an environment of its own
	@$(SET_UP) models --tests
	.venvs/models/bin/python -m pytest tests/models $(ARGS)

fuzz: ## Fuzz each parser for three minutes, with atheris in an environment of its own
	@$(SET_UP) fuzz
	.venvs/fuzz/bin/python tests/fuzz/run.py $(ARGS)

lint: lint-env ## Check style, format, types, layers and portability
	$(LINT_BIN)/ruff check
	$(LINT_BIN)/ruff format --check
	@mkdir -p .venvs/lint/source && ln -sfn ../../.. .venvs/lint/source/scenetally
	$(LINT_BIN)/mypy
	$(LINT_BIN)/python tools/check_layers.py
	$(LINT_BIN)/python tools/check_portability.py

format: lint-env ## Sort imports and format the code
	$(LINT_BIN)/ruff check --select I --fix
	$(LINT_BIN)/ruff format

build: ## Write the extension's zip into dist/
	@python="$$($(ANY_PYTHON))" && "$$python" tools/build_extension.py dist

sweep: test-env ## Sample thousands of seeds of every question, and render with EEVEE
	SCENETALLY_SWEEP=1 $(BIN)/python -m pytest tests/wall/buildable tests/wall/table/test_random_walls.py tests/tasks tests/dataset/format/test_suites.py tests/windows/test_fingerprints.py tests/windows/test_models.py tests/blender/render/test_engines.py tests/blender/own/test_saved_pictures.py tests/blender/variations/test_generate_scene.py $(ARGS)

bench: test-env ## Run the benchmarks
	@for benchmark in $(BENCH); do \
		echo "== $$benchmark"; \
		$(BIN)/python "$$benchmark" || failed="$$failed $$benchmark"; \
	done; \
	[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

pictures: test-env ## Redraw the pictures in the docs
	$(BIN)/python tools/pictures.py $(ARGS)
	$(if $(filter-out variations,$(ARGS)),,$(BIN)/python tools/variation_pictures.py)

sidebar-pictures: test-env ## Retake the screenshots of the sidebar
	$(FIND_BLENDER) && PYTHONPATH=tests $(BIN)/python tools/sidebar_pictures.py "$$blender"

page-pictures: test-env ## Retake the screenshots of the gallery and the report, in Chromium
	PYTHONPATH=tests/support $(BIN)/python tools/page_pictures.py $(ARGS)

clean: ## Remove the environments, caches, builds and out/demo
	rm -rf .venvs build dist $(DEMO) *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +

env:
	@$(SET_UP) $(ENV)

test-env:
	@$(SET_UP) $(ENV) --tests

lint-env:
	@$(SET_UP) lint
