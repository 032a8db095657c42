"""Score files of replies against a dataset, and sum the scores up."""
