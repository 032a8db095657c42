"""Procedural pictures of real surfaces, such as brickwork and planks, for the natural look. Each is drawn once.

A grey pattern multiplies its material's colour. A coloured one goes on a white material.
"""
