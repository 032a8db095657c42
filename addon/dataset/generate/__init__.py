"""Make samples, in worker processes or on a cluster, and add them to a dataset."""
