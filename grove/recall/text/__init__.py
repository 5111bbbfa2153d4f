"""Reads a query's text, and writes the answer's."""
