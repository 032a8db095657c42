"""Build the extension's zip with Blender's own builder, which the bpy wheel holds, and validate it.

Usage: build_extension.py OUTPUT_FOLDER
"""

import subprocess
import sys
import tomllib
from importlib.metadata import files
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build(folder: Path) -> Path:
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    archive = folder / f"{manifest['id']}-{manifest['version']}.zip"
    builder = next(Path(file.locate()) for file in files("bpy") or () if file.name == "blender_ext.py")
    folder.mkdir(parents=True, exist_ok=True)
    for arguments in (["build", "--source-dir", ROOT, "--output-filepath", archive], ["validate", archive]):
        if subprocess.run([sys.executable, builder, *arguments]).returncode:
            archive.unlink(missing_ok=True)
            sys.exit(1)
    return archive


if __name__ == "__main__":
    print(f"Built {build(Path(sys.argv[1]))}. In Blender: Edit > Preferences > Get Extensions > Install from Disk.")
