"""Label a scene that the user made."""
