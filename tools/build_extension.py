"""Write the extension's zip. This needs only Python 3.11 or later, on any system.

Usage: build_extension.py [OUTPUT_FOLDER]

The zip holds the same files as that of `blender --command extension build`.
"""

import sys
import tomllib
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = ROOT / "blender_manifest.toml"


def shipped_files(patterns: list[str]) -> Iterator[Path]:
    """Follow the manifest's patterns: `!/NAME` ships, but for what matches a pattern with no leading slash."""
    left_out = [pattern.rstrip("/") for pattern in patterns if not pattern.startswith(("/", "!"))]
    yield MANIFEST
    for top in (ROOT / pattern.removeprefix("!/") for pattern in patterns if pattern.startswith("!/")):
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            parts = path.relative_to(ROOT).parts
            if not path.is_dir() and not any(fnmatchcase(part, pattern) for part in parts for pattern in left_out):
                yield path


def build(folder: Path) -> Path:
    manifest = tomllib.loads(MANIFEST.read_text(encoding="utf-8"))
    archive = folder / f"{manifest['id']}-{manifest['version']}.zip"
    partial = archive.with_suffix(".partial")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as written:
            for path in shipped_files(manifest["build"]["paths_exclude_pattern"]):
                written.write(path, path.relative_to(ROOT))
        return partial.replace(archive)
    finally:
        partial.unlink(missing_ok=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    built = build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist")
    print(f"Built {built}. In Blender: Edit > Preferences > Get Extensions > Install from Disk.")
