"""Answers a question with a model and read-only tools."""
