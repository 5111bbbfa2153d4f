import pytest

pytest.register_assert_rewrite("tests.backup.story")


@pytest.fixture
def elsewhere(open_sqlite, tmp_path):
    """Opens another Grove, with an empty SQLite store of its own."""
    return lambda name="other": open_sqlite(home=tmp_path / name)
