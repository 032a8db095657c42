"""Where a dataset keeps each kind of file."""

from dataclasses import dataclass

FILES_A_FOLDER = 1000


@dataclass(frozen=True)
class FileKind:
    """A kind of file of which each sample may have one."""

    folder: str
    suffix: str

    def path(self, index: int) -> str:
        return f"{self.folder}/{index // FILES_A_FOLDER:04d}/{index:07d}.{self.suffix}"


IMAGE = FileKind("images", "png")
# The image of each format that a record may name.
IMAGES = {"png": IMAGE, "jpeg": FileKind("images", "jpg")}
MASK = FileKind("masks", "png")
BLEND = FileKind("blends", "blend")
# A record that was finished ahead of its turn in records.jsonl.
PENDING = FileKind("pending", "json")
# The second copy of a record that was saved from the sidebar.
SAVED = FileKind("saved", "json")
