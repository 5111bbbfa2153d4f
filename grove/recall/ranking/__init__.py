"""Scores and orders the records and turns that match a query."""
