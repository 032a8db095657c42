"""Build a wall's mesh in Blender, and read it back."""
