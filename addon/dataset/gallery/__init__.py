"""A dataset's `index.html`, which works from the disk at any size."""

from .write import extend_gallery, write_gallery

__all__ = ["extend_gallery", "write_gallery"]
