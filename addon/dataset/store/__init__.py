"""Read and write a dataset's folder."""
