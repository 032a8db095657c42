"""Export a dataset in the formats that training tools read."""
