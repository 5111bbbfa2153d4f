"""Takes secrets and private spans out of text."""
