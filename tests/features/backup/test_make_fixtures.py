from grove.features.backup.stream import VERSION
from grove.store.sqlite.migrate import MIGRATIONS
from tests.features.backup.make_fixtures import write_missing


def test_a_fixture_that_exists_is_never_written_again(tmp_path):
    released = tmp_path / f"export-{VERSION}.jsonl"
    released.write_text("as released")

    assert write_missing(tmp_path) == [f"sqlite-{len(MIGRATIONS)}.sql"]
    assert released.read_text() == "as released"
    assert "CREATE TABLE" in (tmp_path / f"sqlite-{len(MIGRATIONS)}.sql").read_text("utf-8")
