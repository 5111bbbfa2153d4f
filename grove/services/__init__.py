"""Whole use cases, built from the phases, the reconciler and the store."""
