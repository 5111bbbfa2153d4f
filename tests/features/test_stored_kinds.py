"""A kind that is declared once is exported, restored, forgotten and pruned, with its files."""

import io
import subprocess
import sys
from datetime import datetime

import pyarrow.parquet as pq
import pytest

from grove.capture.documents.table_files import TABLES
from grove.client.transfer import export_into, restore_from
from grove.core.values import Value
from grove.store.kinds import STORED_KINDS, StoredKind
from tests.support.grove import MONDAY, put

STAFF = "name,team\nAnn Zebrowski,Kilns\nBo Quill,Glazes\n"
SUPPLIERS = "name,team\nCy Oxbow,Clay\nDi Marsh,Sand\n"


class Bookmark(Value):
    project: str = "atlas"
    text: str = ""
    at: datetime = MONDAY


@pytest.fixture
def bookmarks():
    yield StoredKind("bookmark", Bookmark, is_expired=lambda mark, now: (now - mark.at).days > 30)
    del STORED_KINDS["bookmark"]


def keep(grove, kind, **documents):
    with grove.memory.store.write() as tx:
        kind.on(tx.session).put_many(documents)


def held(grove, kind):
    with grove.memory.store.read() as tx:
        return sorted(kind.on(tx.session).items())


def exported(grove):
    export_into(grove.connection, file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def forget(grove, **request):
    grove.call("POST", "/v1/forget", confirm=True, **request)


def ingest(grove, folder, content, project="hr", **more):
    folder.mkdir(exist_ok=True)
    (folder / "staff.csv").write_text(content)
    grove.call("POST", "/v1/ingest", path=str(folder / "staff.csv"), project=project, **more)


def names_in_tables(grove):
    files = (grove.memory.settings.home / "tables").glob("*")
    return sorted(name for file in files for name in pq.read_table(file)["name"].to_pylist())


@pytest.mark.slow
def test_opening_a_memory_registers_every_kind_in_the_package():
    script = """
import importlib, pkgutil, grove, grove.features.memory
from grove.store.kinds import STORED_KINDS
known = set(STORED_KINDS)
for module in pkgutil.walk_packages(grove.__path__, "grove."):
    importlib.import_module(module.name)
print(sorted(STORED_KINDS.keys() - known))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_kind_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="declared twice"):
        StoredKind("project", Bookmark)


def test_a_new_kind_is_exported_and_restored(grove, elsewhere, bookmarks):
    source = elsewhere()
    keep(source, bookmarks, first=Bookmark(text="kiln"))
    restore_from(grove.connection, exported(source))
    assert held(grove, bookmarks) == ["first"]


def test_a_new_kind_goes_with_the_phrase_turn_record_or_project_that_it_holds(grove, bookmarks):
    [turn] = grove.say("Fire the kiln.")
    grove.say("Hello.", project="hr")
    record = grove.direct(put("task:glaze", title="Glaze")).items[0].record
    keep(
        grove,
        bookmarks,
        phrase=Bookmark(text="Ann Zebrowski is leaving"),
        turn=Bookmark(text=turn),
        record=Bookmark(text=record),
        project=Bookmark(project="hr"),
        other=Bookmark(text="stays"),
    )
    backup = exported(grove)

    forget(grove, matching="zebrowski")
    forget(grove, ids=[turn])
    forget(grove, project="hr")
    restore_from(grove.connection, backup)
    assert held(grove, bookmarks) == ["other", "record"]
    forget(grove, ids=[record])
    assert held(grove, bookmarks) == ["other"]


def test_cleanup_prunes_what_has_expired(grove, bookmarks):
    idle = grove.run("cleanup")
    grove.clock.advance(days=40)
    keep(grove, bookmarks, old=Bookmark(), new=Bookmark(at=grove.clock()))
    grove.run("cleanup")
    assert held(grove, bookmarks) == ["new"]
    assert idle["id"] not in [run["id"] for run in grove.call("GET", "/v1/runs")["runs"]]


def test_no_table_is_written_on_a_dry_run_or_for_an_ignored_project(open_grove, tmp_path):
    grove = open_grove(capture={"ignore_projects": ["hr"]})
    ingest(grove, tmp_path / "a", STAFF)
    ingest(grove, tmp_path / "a", STAFF, project="atlas", dry_run=True)
    assert names_in_tables(grove) == []


def test_a_table_goes_with_any_of_its_rows_and_does_not_come_back(grove, tmp_path):
    ingest(grove, tmp_path / "a", STAFF)
    backup = exported(grove)
    forget(grove, matching="Zebrowski")
    assert names_in_tables(grove) == []

    ingest(grove, tmp_path / "a", STAFF)
    restore_from(grove.connection, backup)
    assert names_in_tables(grove) == []


@pytest.mark.parametrize("from_the_last_release", [False, True])
@pytest.mark.parametrize(
    ("theirs", "left"),
    [(SUPPLIERS, ["Cy Oxbow", "Di Marsh"]), (STAFF, ["Ann Zebrowski", "Bo Quill"])],
    ids=["other rows", "the same rows"],
)
def test_forgetting_a_project_spares_anothers_table_of_the_same_name(
    grove, tmp_path, theirs, left, from_the_last_release
):
    ingest(grove, tmp_path / "a", STAFF)
    ingest(grove, tmp_path / "b", theirs, project="atlas")
    if from_the_last_release:  # which kept the files, and no account of them
        with grove.memory.store.write() as tx:
            TABLES.on(tx.session).delete(*TABLES.on(tx.session).items())
    forget(grove, project="hr")
    assert names_in_tables(grove) == left


def test_tables_are_exported_and_restored(grove, elsewhere, tmp_path):
    ingest(source := elsewhere(), tmp_path / "a", STAFF)
    restore_from(grove.connection, exported(source))
    assert names_in_tables(grove) == ["Ann Zebrowski", "Bo Quill"]
    assert exported(grove).read() == exported(source).read()
