"""A heavy user's year, made from real histories, and what Grove costs at that size."""
