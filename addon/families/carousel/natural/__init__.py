"""Carousels in the natural look: a machine of a size that suits its load, in a place at its true size."""
