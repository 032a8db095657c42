"""Records on disk: making, storing, verifying, exporting and scoring them."""
