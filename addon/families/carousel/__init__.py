"""Carousels: two concentric belts that carry objects."""
