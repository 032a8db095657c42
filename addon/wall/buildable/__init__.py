"""Whether a wall can be built: what rests on what, and whether it stands when laid dry."""
