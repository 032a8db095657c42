"""Meshes, shape builders and the camera, as numpy arrays."""
