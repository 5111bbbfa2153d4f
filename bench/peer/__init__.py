"""mem0, in an environment of its own."""
