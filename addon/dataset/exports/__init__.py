"""A dataset in the formats that training tools read."""
