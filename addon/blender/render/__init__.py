"""Render with Blender's engines."""
