"""The update phase: from captured turns to records."""
