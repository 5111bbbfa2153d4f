"""What a conversation opens and closes with."""
