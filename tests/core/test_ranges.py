from hypothesis import given
from hypothesis import strategies as st

from grove.core.ranges import Range, joined, without

RANGES = st.lists(st.builds(Range, st.integers(0, 20), st.integers(0, 20)))


def keys(ranges):
    return [key for after, last in ranges for key in range(after + 1, last + 1)]


@given(RANGES, RANGES)
def test_ranges_join_and_subtract_as_sets_do(some, others):
    assert keys(joined(some)) == sorted(set(keys(some)))
    assert keys(without(some, others)) == sorted(set(keys(some)) - set(keys(others)))
