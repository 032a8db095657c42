"""How often each question is answered by a reader who skips a part of it. Exits 1 if any is over the limit."""

import sys
from collections import Counter, defaultdict

from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.tasks.options import DEFAULT_SIZES, Options
from scenetally.addon.tasks.program import everything
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import plan_sample

SEEDS = 1000
LIMIT = 0.35
BELTS = ("inner", "outer")
FILTERS = {"belt": "belt", "color": "colour", "type": "type", "row": "line", "column": "line"}


def objects_of(plan, seed):
    """Retries move objects but never change them, so there is no need to draw the picture."""
    scene = plan.build(DEFAULT_SIZES[0], RandomStream(seed), 0)
    unseen = {"bbox": None, "center": None}
    objects = [{"id": it.id, "type": it.type, "color": it.color, **scene.places[it.id].keys} for it in scene.countable]
    return everything({"objects": [each | unseen for each in objects]})


def lazy_answers(question, objects, operands):
    def run(**changed):
        return question.program(objects, **operands | changed).answer

    def without(key):
        return question.program(objects, **{name: value for name, value in operands.items() if name != key}).answer

    key = "color" if "color" in question.name else "type"
    if "first" in operands:
        first, second, belt = operands["first"], operands["second"], objects.where(belt=operands["belt"])
        backward = run(first=second, second=first)
        yield "count the first kind only", len(belt.where(**{key: first}))
        yield "count the second kind only", len(belt.where(**{key: second}))
        yield "ignore the direction", run() + backward
        yield "go against the arrows", backward
        yield "ignore the belt", sum(run(belt=each) for each in BELTS)
    elif "start_id" in operands:
        backward = run(start_id=operands["end_id"], end_id=operands["start_id"])
        yield "ignore the direction", run() + backward
        yield "go against the arrows", backward
    elif "steps" in operands:
        yield "ignore the steps", run(steps=[])
        yield (
            "ignore the steps' colours",
            run(steps=[step | {"color": operands["color"]} for step in operands["steps"]]),
        )
        yield "ignore the colour", len(objects) + sum(step["change"] for step in operands["steps"])
    elif "source" in operands:
        staying = len(objects.where(belt=operands["destination"]))
        yield f"ignore the {FILTERS[key]}", without(key)
        yield "ignore the belt", staying + len(objects.where(**{key: operands[key]}))
        yield "ignore the move", staying
    elif "operation" in operands:
        inner, outer = (len(objects.where(belt=belt)) for belt in BELTS)
        yield "ignore the type", inner + outer if operands["operation"] == "total" else abs(inner - outer)
        yield "count one belt only", max(len(objects.where(belt=belt, type=operands["type"])) for belt in BELTS)
    elif question.name != "fixture.count":
        for name in operands:
            yield f"ignore the {FILTERS[name]}", without(name)


def main():
    worst = 0
    print(f"Lazy strategies: share of {SEEDS} seeds answered rightly (limit {LIMIT:.0%})")
    for question in (each for each in QUESTIONS.values() if each.family.name in ("fixture", "carousel")):
        right, answers = defaultdict(int), Counter()
        for seed in range(SEEDS):
            plan, query, answer = plan_sample(question, seed, Options())
            answers[answer] += 1
            for strategy, guess in lazy_answers(question, objects_of(plan, seed), query.operands):
                right[strategy] += guess == answer
        right["commonest answer"] = max(answers.values())
        worst = max(worst, *right.values())
        print(f"  {question.name:<27}", "; ".join(f"{name} {hits / SEEDS:.0%}" for name, hits in right.items()))
    return int(worst > LIMIT * SEEDS)


if __name__ == "__main__":
    sys.exit(main())
