"""Reads the graph at a valid time and a known time, and keeps its projections."""

from grove.graph.view import Graph

__all__ = ["Graph"]
