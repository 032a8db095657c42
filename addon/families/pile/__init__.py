"""Piles: loose objects that lie as they fell, on a surface or in a container."""
