"""Check a dataset's records and files."""
