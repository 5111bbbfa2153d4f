"""What cleanup and consolidation share."""
