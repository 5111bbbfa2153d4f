"""How work that failed is tried again: later, and in smaller pieces."""

from datetime import timedelta

LONGEST_BACK_OFF = 900  # seconds


def back_off(first_seconds: float, failures: int) -> timedelta:
    return timedelta(seconds=min(first_seconds * 2 ** min(failures - 1, 20), LONGEST_BACK_OFF))


def halved(size: int, times: int = 1) -> int:
    """The size to try next, so that one bad item cannot sink the rest."""
    return max(size >> times, 1)
