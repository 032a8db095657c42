"""The scene families. Each folder holds one family's scenes, questions, options and checks."""
