"""What a dataset holds: its recipe, its records and their files."""
