"""Only what a person changed in a note is read back, once, as their word."""

import re
import shutil
import unicodedata

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grove.client.notes import NoteExport
from grove.core.schemas.deliveries import Ingested
from grove.core.schemas.notes import NoteRead
from grove.features.notes.file_names import note_path
from grove.features.notes.front_matter import BadNote
from grove.features.notes.note import parse
from tests.features.backup.story import exported, forget, lines
from tests.support.grove import link, put

TASK = "atlas/task:ship"
ATTRIBUTES = {
    "points": 3.0,
    "zip": "007",
    "answer": "no",
    "due": "2026-10-01",
    "status": "clashes with a field",
    "uses": "clashes with a verb",
    "see": "[[no link]]",
    "deep": {"list": [1, None, True]},
}


class Vault:
    def __init__(self, opener, folder):
        self.folder = folder
        self.grove = opener(capture={"notes": [folder]}, timezone="Asia/Tokyo")
        self.grove.direct(
            put(TASK, title="Ship: café", body="First.\n\n---\nSecond.", status="open"),
            put(TASK, attributes=ATTRIBUTES, aliases=["release"], valid_to="2027-01-01T09:00Z"),
            put("system:billing", title="Billing"),
            put("system:search", title="Search"),
            put("event:outage", title="Outage", body="It lasted an hour."),
            link(TASK, "depends_on", "system:billing"),
        )
        self.export()
        self.task = self.path(TASK)

    def path(self, record):
        return self.folder / note_path(record)

    def export(self):
        return NoteExport(self.grove.connection, self.folder).run(None)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def edit(self, old, new, path=None):
        path = path or self.task
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    def read(self):
        """What a scan by a daemon that has just started adds to the history."""
        self.grove.clock.advance(minutes=1)
        count = len(lines(exported(self.grove), "revision"))
        notes = self.grove.memory.notes
        type(notes)(self.grove.memory.context).scan()
        added = lines(exported(self.grove), "revision")[count:]
        assert all(revision["basis"] == "stated" for revision in added)
        return [(revision["op"], revision["fields"]) for revision in added]

    def agent(self, *changes):
        self.grove.clock.advance(minutes=1)
        self.grove.direct(*changes)

    def errors(self):
        return [failure["error"] for failure in self.grove.failures()]


@pytest.fixture
def vault(open_sqlite, tmp_path):
    return Vault(open_sqlite, tmp_path / "notes")


def front(path):
    return yaml.safe_load(path.read_text(encoding="utf-8").split("---\n")[1])


def ends(verb, target, source=TASK):
    return {"from": source, "to": target, "verb": verb}


def test_a_note_is_typed_and_its_links_name_files(vault):
    properties = front(vault.task)

    assert vault.task.relative_to(vault.folder).as_posix() == "atlas/ship (atlas task).md"
    assert [properties[name] for name in ("type", "id", "status", "revision", "depends_on")] == [
        *("task", TASK, "open", 2),
        ["[[billing (atlas system)]]"],
    ]
    assert (vault.folder / "atlas" / "billing (atlas system).md").exists()
    assert (properties["zip"], properties["attributes"]["see"]) == ("007", "[[no link]]")


def test_an_edit_is_taken_once_and_a_stale_value_undoes_nothing(open_grove, tmp_path):
    vault = Vault(open_grove, tmp_path / "notes")
    vault.agent(put(TASK, title="Ship it"), link(TASK, "uses", "system:search"))
    assert vault.read() == []

    vault.edit("status: open", "status: In progress")
    assert vault.read() == [("put", {"status": "in_progress"})]
    assert vault.read() == []

    vault.agent(put(TASK, status="done"))
    vault.edit("First.", "Changed.")
    assert vault.read() == [("put", {"body": "Changed.\n\n---\nSecond."})]
    task = vault.grove.get(TASK)
    assert (task.title, task.status, len(task.links)) == ("Ship it", "done", 2)


def as_obsidian_does(text):
    text = text.replace("points: 3.0", "points: 3").replace("'no'", "no").replace("'", '"')
    text = text.replace('"2027-01-01T09:00:00.000000Z"', "2027-01-01T09:00:00.000Z")
    text = text.replace("[[billing (atlas system)]]", "[[atlas/Billing (atlas system)|Billing]]")
    return text.replace("\n- ", "\n  - ").replace("revision:", "tags:\ncssclasses: []\nrevision:")


def through_a_yaml_library(text):
    _, properties, body = text.split("---\n", 2)
    loaded = yaml.safe_load(properties.replace("'2026-10-01'", "2026-10-01"))
    return f"---\n{yaml.safe_dump(loaded, default_flow_style=None, width=30)}---\n{body}"


SAVES = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "white space": lambda text: ("\n" + text.replace("\n", " \t\n") + "\n\n").encode(),
    "obsidian": lambda text: as_obsidian_does(text).encode(),
    "yaml": lambda text: through_a_yaml_library(text).encode(),
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_however_a_note_is_saved_only_its_edit_counts(vault, save):
    text = vault.task.read_text(encoding="utf-8")

    vault.task.write_bytes(save(text))
    assert (vault.read(), vault.errors()) == ([], [])

    vault.task.write_bytes(save(text.replace("Second.", "Déjà vu.")))
    assert vault.read() == [("put", {"body": "First.\n\n---\nDéjà vu."})]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2027-03-04", "2027-03-04T14:59:59.999999Z"),
        ("4 March 2027", "2027-03-04T14:59:59.999999Z"),
        ("25/03/2027", "2027-03-25T14:59:59.999999Z"),
        ("2027-03-04T09:30", "2027-03-04T00:30:00.000000Z"),
        ("", None),
    ],
)
def test_a_date_is_read_as_people_write_it_in_their_zone(vault, written, meant):
    vault.edit("'2027-01-01T09:00:00.000000Z'", written)

    assert vault.read() == [("put", {"valid_to": meant})]


def test_properties_are_attributes_and_can_be_removed(vault):
    vault.edit("zip: '007'\n", "tags: [urgent]\nsize: 5\n")
    vault.edit("aliases:\n- release\n", "")

    attributes = {"tags": ["urgent"], "size": 5, "zip": None}
    assert vault.read() == [("put", {"attributes": attributes, "aliases": []})]


@pytest.mark.parametrize(
    "spelling", ['"[[search (atlas system)]]"', "[[Search]]", "'[[system:search|it]]'"]
)
def test_a_link_can_be_added_and_removed(vault, spelling):
    vault.edit('"[[billing (atlas system)]]"', spelling)
    assert sorted(vault.read()) == [
        ("link", ends("depends_on", "atlas/system:search")),
        ("unlink", ends("depends_on", "atlas/system:billing")),
    ]

    vault.edit(f"- {spelling}\n", "")
    assert vault.read() == [("unlink", ends("depends_on", "atlas/system:search"))]


def test_a_person_can_accept_a_decision_and_correct_an_event(vault):
    vault.agent(put("decision:retry", title="Retry", status="accepted"))
    vault.export()
    vault.edit("status: proposed", "status: accepted", vault.path("atlas/decision:retry"))
    vault.edit("an hour", "a day", vault.path("atlas/event:outage"))

    vault.read()

    decision, event = vault.grove.get("decision:retry"), vault.grove.get("event:outage")
    assert (decision.title, decision.status, decision.basis) == ("Retry", "accepted", "stated")
    assert (event.body, event.standing, vault.grove.inbox()) == ("It lasted a day.", "current", [])


def test_new_notes_make_records_in_their_folders_project_and_may_link_to_each_other(vault):
    audit = vault.write("atlas/Audit.md", '---\ntype: task\nblocks: "[[zed]]"\n---\nCheck it.\n')
    vault.write("zed.md", '---\nid: atlas/goal:comply\ntype: goal\nabout: "[[Audit]]"\n---\n')

    vault.read()
    vault.edit("type: task", "type: task\ntitle: Yearly audit", audit)

    assert vault.read() == [("put", {"title": "Yearly audit"})]
    record = vault.grove.get("task:audit")
    assert (record.body, vault.errors()) == ("Check it.", [])
    assert [(item.verb, item.other(record.id)) for item in record.links] == [
        ("about", "atlas/goal:comply"),
        ("blocks", "atlas/goal:comply"),
    ]


def test_moving_copying_renaming_and_deleting_notes_changes_nothing(vault):
    shutil.copy(vault.task, vault.folder / "untouched copy.md")
    vault.edit("status: open", "status: done")
    vault.read()
    vault.agent(put(TASK, status="shelved"))

    moved = vault.task.rename(vault.folder / "A moved note.md")
    vault.path("atlas/system:billing").rename(vault.folder / "Money.md")
    vault.edit("billing (atlas system)", "Money", moved)
    vault.path("atlas/event:outage").unlink()

    assert (vault.read(), vault.errors()) == ([], [])
    assert vault.export().kept == []
    assert front(moved)["status"] == "shelved"
    assert not vault.task.exists()


def test_an_export_keeps_unread_edits_and_replaces_read_ones(vault):
    vault.edit("status: open", "status: done")
    vault.edit("title: Search", "title: [", vault.path("atlas/system:search"))
    vault.agent(put(TASK, title="Ship it"), put("system:billing", status="down"))

    first = vault.export()
    assert sorted(first.kept) == [str(vault.path("atlas/system:search")), str(vault.task)]
    assert (first.written, first.unchanged, front(vault.task)["status"]) == (1, 1, "done")

    vault.read()
    assert vault.export().written == 1
    assert [front(vault.task)[name] for name in ("title", "status")] == ["Ship it", "done"]
    assert vault.read() == []


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("status: open", "status: dne", 5, "Did you mean 'done'"),
        ("status: open", "status: \x1bdone", 5, "control character U+001B"),
        ("status: open", "status: a: b", 5, "not valid YAML"),
        ("status: open", "status: [done", 5, "not valid YAML"),
        ("status: open", "status: open\nStatus: done", 6, "on line 5 too"),
        ("status: open", "status: [open, done]", 5, "takes plain text"),
        ("status: open", "status: done\ndepend_on: '[[Search]]'", 6, "Did you mean 'depends_on'"),
        ("status: open", "status: done\nblocks: '[[Nowhere]]'", 6, "no record's note"),
        ("status: open", "status: done\nowns: '[[Search]]'", 6, "goes from person"),
        ("status: open", "blocks: search", 5, "takes links alone"),
        ("status: open", "standing: retracted", 5, "grove retract"),
        ("type: task", "type: goal", 2, "keeps its type"),
        ("'2027-01-01T09:00:00.000000Z'", "03/04/2027", 9, "day/month or month/day"),
        ("'2027-01-01T09:00:00.000000Z'", "soon", 9, "not a date"),
        ("---\n", "# Ship\n---\n", 1, "must begin with"),
    ],
)
def test_a_bad_note_changes_nothing_and_is_in_the_ledger_until_it_is_mended(
    vault, old, new, line, cause
):
    vault.edit(old, new)

    assert vault.read() == vault.read() == []
    [failure] = vault.grove.failures()
    assert (failure["source"], failure["line"], failure["attempts"]) == (str(vault.task), line, 1)
    assert cause in failure["error"]

    vault.edit(new, old)
    assert (vault.read(), vault.errors()) == ([], [])


def test_removing_a_bad_note_closes_its_failure(vault):
    note = vault.write("Idea.md", "---\ntype: tusk\n---\n")
    vault.read()
    assert vault.errors() == ["line 2: Unknown type 'tusk'. Did you mean 'task'?"]

    note.unlink()

    assert (vault.read(), vault.errors()) == ([], [])


def test_a_copy_with_another_id_makes_a_record(vault):
    copy = shutil.copy(vault.task, vault.folder / "copy.md")
    vault.edit(TASK, "atlas/task:ship-again", copy)

    assert [op for op, _ in vault.read()] == ["put", "link"]
    assert vault.grove.get("task:ship-again").attributes == ATTRIBUTES
    assert vault.grove.get(TASK).revision == 2


@pytest.mark.parametrize("name", ["grove", "id"])
def test_a_note_that_lost_its_identity_cannot_undo_later_revisions(vault, name):
    vault.agent(put(TASK, status="done"))
    vault.edit(f"{name}: {front(vault.task)[name]}\n", "")

    assert vault.read() == []
    assert "an edit cannot be told from a stale value" in vault.errors()[0]


def test_other_markdown_is_never_a_persons_word(open_sqlite, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    (logs / "memory.md").write_text("---\nname: x\ntype: project\n---\nAn agent wrote this.\n")
    grove = open_sqlite(watch=[logs])

    grove.run("update")
    grove.connection.call("POST", "/v1/ingest", Ingested, {"path": str(logs / "memory.md")})

    assert (grove.status().records, grove.failures()) == (0, [])
    assert {turn["role"] for turn in grove.call("GET", "/v1/turns")["turns"]} == {"tool"}


def test_notes_do_not_bring_back_what_was_forgotten(vault):
    own = vault.write("atlas/Quillfish.md", "---\ntype: system\n---\n")
    vault.agent(put("event:outage", body="Quillfish fell over.", corrects=1))
    vault.export()
    vault.read()
    forget(vault.grove, ids=[TASK])
    forget(vault.grove, matching="quillfish")
    own.rename(vault.folder / "atlas" / "quillfish.md")
    assert (vault.read(), vault.errors()) == ([], [])

    vault.edit("status: open", "status: done")
    vault.edit("over.", "over, twice.", vault.path("atlas/event:outage"))

    assert vault.read() == []
    assert len(vault.errors()) == 2
    assert b"quillfish" not in exported(vault.grove).lower()
    assert vault.export().orphans == [str(vault.task)]


def test_a_token_can_neither_read_nor_edit_the_notes_of_another_project(vault):
    guest = vault.grove.as_token("guest", projects=["borealis"])
    text = vault.task.read_text(encoding="utf-8").replace("status: open", "status: done")

    answer = guest.connection.call("POST", "/v1/notes", NoteRead, {"path": "/a.md", "text": text})

    assert guest.call("GET", "/v1/notes")["notes"] == []
    assert "holds no such record" in answer.error
    assert vault.grove.get(TASK).status == "open"


def test_awkward_records_get_notes_of_their_own_that_read_back_as_untouched(vault):
    keys = ["con", "nul.txt", "a/b", "a-b", "a b", "a:b", "a\\b", ".x", "x.", "ı", "i", "ﾃ", "テ"]
    keys += ["[[x]]|#^", "<*?>", "語" * 200, "語" * 199, "🌳"]
    text = "yes: \x1b\x85\u2028\ufeff\n---\n\u00a0 "
    for number, key in enumerate(keys):
        record = f"aux/document:{key}"
        vault.agent(put(record, title=f"{number}{text}", body=text, attributes={key: text}))
        vault.agent(link(TASK, "about", record))

    vault.export()

    paths = [path.relative_to(vault.folder) for path in vault.folder.rglob("*.md")]
    assert len({path.name.upper() for path in paths}) == vault.grove.status().records
    for part in {part for path in paths for part in path.parts}:
        assert len(part.encode()) < 255
        assert not re.search(r'[<>:"/\\|?*\[\]#^]|^\.|\.$|^(con|nul|aux)(\.|$)', part)
    assert (vault.read(), vault.errors(), vault.export().written) == ([], [], 0)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"\n\t []{}:-'\"*&!|>?#%,a1\x00", "type: ", "[[", "]]", "\n- "])))
def test_any_front_matter_is_read_or_refused_with_a_line(pieces):
    text = f"---\nx: {''.join(pieces)}\n---\n"
    try:
        assert parse(text).marks() == parse(text.replace("\n", "\r\n")).marks()
    except BadNote as error:
        assert 1 <= error.line <= text.count("\n")
