"""Load plug-ins from files and from installed packages. Only the user's own request loads one, never a dataset."""

import importlib.metadata
import importlib.util
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ..errors import InputError
from ..tasks.registry import QUESTIONS, known_question, register_question, remove_question
from .errors import PluginError, running_plugin

ENTRY_POINT_GROUP = "scenetally.plugins"
PUBLIC_NAME = "scenetally"
MAX_SOURCE_BYTES = 1 << 20


@dataclass(frozen=True)
class PluginFile:
    """A plug-in's source. Workers are sent the text, so they need no shared disk and never see a later edit."""

    path: str
    source: str

    @classmethod
    def read(cls, path: Path) -> "PluginFile":
        try:
            if path.stat().st_size > MAX_SOURCE_BYTES:
                raise InputError(f"The plug-in {path} is over 1 MB. Install it as a package, with an entry point.")
            return cls(str(path.resolve()), importlib.util.decode_source(path.read_bytes()))
        except OSError as error:
            raise InputError(f"Cannot read the plug-in {path}: {error.strerror or error}.") from error
        except (SyntaxError, UnicodeError) as error:
            raise InputError(f"The plug-in {path} is not a Python file in UTF-8: {error}.") from error


# The files that are loaded, by path.
LOADED_FILES: dict[str, PluginFile] = {}
# The names of the questions that each file or entry point has added.
_added: dict[str, list[str]] = {}


def load_file(plugin: PluginFile) -> list[str]:
    """Run a plug-in, unless this very text has been run, and list its questions. They replace its earlier ones."""
    if LOADED_FILES.get(plugin.path) != plugin:
        module = ModuleType(f"scenetally_plugin_{zlib.crc32(ascii(plugin.path).encode()):08x}")
        module.__file__ = plugin.path
        sys.modules[module.__name__] = module
        with _loading(plugin.path):
            exec(compile(plugin.source, plugin.path, "exec"), vars(module))
        LOADED_FILES[plugin.path] = plugin
    return _added[plugin.path]


def load_installed() -> None:
    """Import each installed plug-in that has not been loaded yet."""
    for entry in sorted(importlib.metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.value):
        if entry.value not in _added:
            with _loading(entry.value):
                entry.load()


def load_installed_for(tasks: Iterable[object]) -> None:
    """Look among the installed plug-ins only if a task is unknown, so that built-in tasks never wait for them."""
    if not all(known_question(str(task)) for task in tasks):
        load_installed()


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Note the questions that a plug-in adds. If it fails, the questions stay as they were."""
    before, earlier = dict(QUESTIONS), _added.get(name)
    for task in earlier or ():
        remove_question(QUESTIONS[task])
    _added[name] = []
    try:
        with running_plugin(name), _under_public_name():
            yield
        added = [task for task, question in QUESTIONS.items() if question is not before.get(task)]
        for other, tasks in _added.items():
            if shared := set(tasks) & set(added):
                raise PluginError(f"The plug-ins {other} and {name} both add the question {min(shared)}.")
        _added[name] = added
    except BaseException:
        for question in [each for task, each in QUESTIONS.items() if task not in before]:
            remove_question(question)
        for question in before.values():
            register_question(question)
        del _added[name]
        _added.update({} if earlier is None else {name: earlier})
        raise


@contextmanager
def _under_public_name() -> Iterator[None]:
    """Let `import scenetally` find this copy for a while. As an extension it is `bl_ext.<repository>.scenetally`."""
    root = __name__.rpartition(".addon.")[0]
    own = {name.removeprefix(root): module for name, module in sys.modules.items() if f"{name}.".startswith(f"{root}.")}
    aliases = {PUBLIC_NAME + name: module for name, module in own.items()}
    before = {name: sys.modules[name] for name in aliases if name in sys.modules}
    sys.modules.update(aliases)
    try:
        yield
    finally:
        for name in aliases.keys() - before.keys():
            del sys.modules[name]
        sys.modules.update(before)
