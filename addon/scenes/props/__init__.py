"""The things that furnish natural scenes. Each is modelled in metres, stands on z = 0, and is built once."""
