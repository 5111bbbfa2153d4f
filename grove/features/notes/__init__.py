"""Records as Markdown notes, and a person's edits of them as that person's word."""
