"""Operators: properties in, one call, a report out."""
