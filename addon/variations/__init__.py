"""Choose variations of a user's own scene, as plain data. `addon/blender/variations` applies them."""
