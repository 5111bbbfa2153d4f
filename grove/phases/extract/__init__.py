"""Extraction: the step of the update phase that makes records from turns with no model."""
