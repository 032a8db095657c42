"""Ask a model about samples: through an OpenAI-style server, or as a task of Inspect AI."""
