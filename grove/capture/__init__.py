"""Reads logs and documents into turns."""
