"""The z-buffer, and the labels and draft image computed from it."""
