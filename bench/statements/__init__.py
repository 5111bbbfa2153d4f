"""Trains the scorer of lasting statements."""
