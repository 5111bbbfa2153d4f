"""Backup and leaving: the whole memory as one stream, out of a store and into one."""
