"""Turns text into vectors, and compares them."""
