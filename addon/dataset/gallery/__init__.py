"""A dataset's `index.html`, which works from the disk at any size."""

from .write import write_gallery

__all__ = ["write_gallery"]
