"""From a mesh back to bricks, and from bricks to a table."""
