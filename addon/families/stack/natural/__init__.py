"""The natural look of stacks: goods that have been handled, in a warehouse or a yard."""
