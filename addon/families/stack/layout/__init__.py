"""How a stack is sized, built and seen."""
