"""Benchmarks and evaluations. docs/evaluation.md gives the method."""
