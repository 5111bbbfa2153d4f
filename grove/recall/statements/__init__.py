"""Finds the sentences of a person's turn, and guesses which of them will matter later."""
