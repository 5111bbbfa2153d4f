"""This machine's files. Standard library only, since the hook imports it."""
