"""The draft engine, which shades a picture without Blender."""
