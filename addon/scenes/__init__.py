"""Scenes as plain data, and the samplers that make them from a seed."""
