"""What Grove gives with no model, on real histories of agents' work."""
