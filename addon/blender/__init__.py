"""The boundary to bpy: build, read back, render, save."""
