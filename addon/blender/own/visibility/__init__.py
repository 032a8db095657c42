"""What each engine shows of a user's scene: holes, glass, culling and displacement."""
