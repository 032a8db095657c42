"""The command line, shared by `scenetally` and `blender --command scenetally`."""
