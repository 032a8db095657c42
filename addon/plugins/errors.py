"""Turn an exception in a plug-in into an error that names the plug-in's own file and line."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from ..errors import InputError

# Frames in these places are never the plug-in's own.
_OTHER_CODE = (
    str(Path(__file__).parents[1]),
    str(Path(importlib.__file__).parent),
    "<frozen ",
    contextmanager.__code__.co_filename,
)


class PluginError(InputError):
    """A plug-in's own code has failed."""


@contextmanager
def running_plugin(name: str) -> Iterator[None]:
    """Wrap a call into a plug-in. `name` stands in for the place where no line of the plug-in has run."""
    try:
        # What it prints must not end up in a command's JSON.
        with redirect_stdout(sys.stderr):
            yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise PluginError(f"The plug-in {_place(error) or name} failed. {cause}") from error


def _place(error: BaseException) -> str | None:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(_OTHER_CODE)]
    # The plug-in's last line, rather than one in a library that it called.
    own = [each for each in frames if each.filename == frames[0].filename]
    if own:
        return f"{own[-1].filename}, line {own[-1].lineno},"
    return f"{error.filename}, line {error.lineno}," if isinstance(error, SyntaxError) else None
