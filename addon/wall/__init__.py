"""Brick tables, the cuboids they describe, and the checks on a wall."""
