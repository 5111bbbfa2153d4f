"""`grove hook`."""


def main() -> None:
    """Not built yet."""
