"""Load a library that Blender does not bundle, or say how to install it."""

import importlib

from .errors import InputError


def require_library(module: str, purpose: str, extra: str = "") -> None:
    try:
        importlib.import_module(module)
    except ImportError as error:
        requirement = f'".[{extra}]"' if extra else "."
        raise InputError(
            f"{purpose} needs {module.partition('.')[0]}, which does not load ({error}). "
            f"In the source folder of Scene Tally, run pip install {requirement} and use the scenetally command "
            "that it installs."
        ) from error
