"""Read and write brick tables."""
