"""What to put on the belts for each question."""
