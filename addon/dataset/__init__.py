"""Make, store, verify, show and export datasets."""
