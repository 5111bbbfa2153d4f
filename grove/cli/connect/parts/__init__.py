"""The kinds of thing that connecting adds. Each is a `Part`."""
