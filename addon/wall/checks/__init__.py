"""Check a wall's mesh against its table."""
