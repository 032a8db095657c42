"""Questions: their programs, prompts and scene checks."""
