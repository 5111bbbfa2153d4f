"""What SQLite's files keep of deleted rows, and that scrubbing them harms nothing else."""

import random
import re
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from grove.core.errors import StoreUnavailable
from grove.core.settings import StoreSettings
from grove.store.sqlite import SqliteBackend, purging, scrubbing
from grove.store.sqlite.gaps import Gaps
from grove.store.sqlite.migrate import MIGRATIONS
from grove.store.write_queue import WriteQueue
from tests.features.test_forgetting import bytes_in
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def backend(tmp_path):
    with closing(SqliteBackend(tmp_path / "home" / "grove.db", StoreSettings())) as opened:
        yield opened


def connect(path):
    return closing(sqlite3.connect(path, isolation_level=None))


def entry(number, times=1):
    doc = f"word{number}. " * times
    return {"kind": "k", "key": f"key{number}.", "weight": 0, "place": None, "doc": doc}


def numbers_in_files(backend):
    return set(map(int, re.findall(rb"(?:word|key)(\d+)\.", bytes_in(backend.path.parent))))


def churn(backend):
    """Returns the numbers of the entries that stay, and of those that were deleted."""
    chance = random.Random(1)
    rows = [entry(number, chance.randint(1, 60)) for number in range(5_000)]
    gone = {number for number in range(5_000) if chance.random() < 0.7}
    with backend.write() as session:
        session.run_each("put_entry", rows)
        session.run_each("delete_entry", [rows[number] for number in sorted(gone)])
    with connect(backend.path) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return set(range(5_000)) - gone, gone


def assert_sound(path):
    with connect(path) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        for table in ("turn_terms", "record_terms"):
            connection.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")


def test_copies_that_secure_delete_misses_go_without_a_vacuum(backend, monkeypatch):
    monkeypatch.delattr(scrubbing, "vacuum")
    kept, gone = churn(backend)
    assert numbers_in_files(backend) & gone

    backend.scrub(turns=False)
    with backend.write() as session:  # on a connection that had the pages in its cache
        session.run_each("put_entry", [entry(number) | {"weight": 1} for number in kept])

    assert numbers_in_files(backend) == kept
    assert_sound(backend.path)


def test_what_another_process_writes_between_the_steps_is_kept(backend, monkeypatch):
    kept, _ = churn(backend)
    flush, numbers = Gaps.flush, iter(range(5_000, 10_000))

    def flush_and_write(gaps):
        flush(gaps)
        kept.add(number := next(numbers))
        with other.write() as session:
            session.run_each("put_entry", [entry(number), entry(min(kept), number % 50 + 1)])

    monkeypatch.setattr(scrubbing, "_PAGES", 1)
    monkeypatch.setattr(Gaps, "flush", flush_and_write)
    with closing(SqliteBackend(backend.path, StoreSettings())) as other:
        backend.scrub(turns=False)

    assert max(kept) > 5_003
    assert numbers_in_files(backend) == kept
    assert_sound(backend.path)


def test_a_store_that_is_a_link_to_another_disk_is_scrubbed(tmp_path):
    target, link = tmp_path / "disk" / "grove.db", tmp_path / "grove.db"
    with closing(SqliteBackend(target, StoreSettings())) as backend:
        kept, _ = churn(backend)
    link.symlink_to(target)

    with closing(SqliteBackend(link, StoreSettings())) as linked:
        linked.scrub(turns=False)
        assert numbers_in_files(backend) == kept
    assert_sound(target)


def test_a_long_read_is_named_and_the_next_scrub_finishes(tmp_path):
    path = tmp_path / "home" / "grove.db"
    with closing(SqliteBackend(path, StoreSettings(transaction_seconds=0.01))) as backend:
        kept, _ = churn(backend)
        with backend.read() as session, pytest.raises(StoreUnavailable, match="a long read"):
            session.run("head")
            backend.scrub(turns=False)
        backend.scrub(turns=False)
        assert numbers_in_files(backend) == kept


@pytest.mark.parametrize("has_room", [True, False])
def test_free_pages_that_an_earlier_release_left_are_cleared(tmp_path, monkeypatch, has_room):
    def fail(_):
        raise sqlite3.OperationalError("database or disk is full")

    (tmp_path / "home").mkdir()
    path = tmp_path / "home" / "grove.db"
    with connect(path) as old:
        old.executescript(";".join([*MIGRATIONS[0], "PRAGMA user_version = 1"]))
        old.execute("PRAGMA secure_delete = OFF")
        old.execute("INSERT INTO entries VALUES ('k', 'k', 0, ?)", ["word7. " * 500_000])
        old.execute("DELETE FROM entries")
    if not has_room:
        monkeypatch.setattr("grove.store.sqlite.migrate.vacuum", fail)

    with closing(SqliteBackend(path, StoreSettings())) as backend:
        if has_room:
            monkeypatch.delattr(scrubbing, "vacuum")
        backend.scrub(turns=False)
        assert numbers_in_files(backend) == set()


@pytest.fixture
def index(tmp_path):
    """Gives a transaction on a new connection to a full-text index."""

    @contextmanager
    def step():
        with connect(tmp_path / "index.db") as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("BEGIN")
            yield connection
            connection.execute("COMMIT")

    with step() as connection:
        connection.execute("CREATE VIRTUAL TABLE words USING fts5 (terms)")
    return step


def add_and_delete_a_secret(index):
    with index() as connection:
        row = connection.execute("INSERT INTO words VALUES ('quillfish')").lastrowid
    with index() as connection:
        connection.execute("DELETE FROM words WHERE rowid = ?", [row])


def holds_the_secret(index):
    with index() as connection:
        connection.execute("INSERT INTO words (words) VALUES ('integrity-check')")
        blocks = connection.execute("SELECT block FROM words_data").fetchall()
    return any(b"quillfish" in block for (block,) in blocks)


@pytest.mark.parametrize("words", [0, 1, 2_000])
def test_an_index_loses_its_deleted_terms_each_time_and_gains_no_levels(index, words):
    with index() as connection:
        connection.execute("INSERT INTO words VALUES (?)", [" ".join(map(str, range(words)))])
    for _ in range(30):
        add_and_delete_a_secret(index)
        purging.purge(index, "words")
        assert not holds_the_secret(index)
    with index() as connection:
        assert len(purging._Structure.read(connection, "words").levels) <= 16


class Defensive:
    """Refuses what Apple's SQLite does."""

    def __init__(self, connection):
        self._connection = connection

    def setconfig(self, *_):
        pass

    def execute(self, statement, *parameters):
        if statement.startswith("UPDATE words_data"):
            raise sqlite3.OperationalError("table words_data may not be modified")
        return self._connection.execute(statement, *parameters)


@pytest.mark.parametrize("obstacle", ["defensive", "another format"])
def test_an_index_whose_structure_is_out_of_reach_is_built_again(index, monkeypatch, obstacle):
    @contextmanager
    def defensive():
        with index() as connection:
            yield Defensive(connection)

    with index() as connection:
        connection.execute("INSERT INTO words VALUES ('stays')")
    add_and_delete_a_secret(index)
    if obstacle == "another format":
        monkeypatch.setattr(purging, "_NUMBERS_A_SEGMENT", 2)

    purging.purge(defensive if obstacle == "defensive" else index, "words")

    assert not holds_the_secret(index)
    with index() as connection:
        assert connection.execute("SELECT terms FROM words('stays')").fetchall() == [("stays",)]


def test_an_index_is_merged_in_steps_while_it_is_written_to(index, monkeypatch):
    added = []

    @contextmanager
    def after_a_write():
        if len(added) < 7:  # which leaves three segments that wait for a merge of their own
            with index() as connection:
                added.append(connection.execute("INSERT INTO words VALUES ('new')").lastrowid)
        with index() as connection:
            yield connection

    with index() as connection:
        connection.execute("INSERT INTO words VALUES (?)", [" ".join(map(str, range(60_000)))])
    add_and_delete_a_secret(index)
    monkeypatch.setattr(purging, "_PAGES", 1)

    purging.purge(after_a_write, "words")

    assert not holds_the_secret(index)
    with index() as connection:
        assert [row for (row,) in connection.execute("SELECT rowid FROM words('new')")] == added
    assert len(added) == 7


def test_work_in_steps_lets_a_waiting_writer_go_first():
    queue, order = WriteQueue(), []

    def write():
        with queue.turn():
            order.append("writer")

    with queue.turn():
        (writer := threading.Thread(target=write)).start()
        until(lambda: len(queue._waiting) == 2)
    with queue.turn():
        order.append("next step")
    writer.join()

    assert order == ["writer", "next step"]
