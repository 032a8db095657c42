"""What one counted object is."""
