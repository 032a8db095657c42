"""Find what the camera sees of each item: the z-buffer and the labels."""
