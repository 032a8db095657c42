"""Convert a Scene to Blender data, and Blender data back to a Scene."""
