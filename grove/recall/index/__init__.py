"""What this process keeps in memory of the store's search tables."""
