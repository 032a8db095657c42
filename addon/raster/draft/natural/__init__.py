"""What the draft engine adds for the natural look."""
