"""Update, cleanup and consolidation: each chooses what to look at, and produces changes."""
