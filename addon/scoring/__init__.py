"""Score a model's replies against records."""
