"""Scenes that users built themselves, and labelled with Label My Scene."""
