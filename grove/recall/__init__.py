"""Finds, ranks and packs what memory holds on a question. No model call."""
