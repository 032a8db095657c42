"""Libraries of users' own models. They are read with numpy alone."""
