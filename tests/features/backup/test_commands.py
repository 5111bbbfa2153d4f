"""Export, restore and notes through real commands and a real daemon."""

import stat

from tests.features.backup.story import FIXTURES
from tests.support.processes import TOKEN
from tests.support.waiting import until

SAMPLE = FIXTURES / "export-1.jsonl"
TASK = "atlas/task:ship-billing"


def set_status(folder, old, new):
    note = folder / "atlas" / "ship-billing (atlas task).md"
    note.write_text(note.read_text().replace(f"status: {old}", f"status: {new}"))


def test_with_no_daemon(processes, tmp_path):
    text = SAMPLE.read_text(encoding="utf-8")
    restored = processes.json("restore", "-", input=text)
    exported = processes.json("export", "backup.jsonl")

    assert restored["added"] == exported["counts"]
    assert (tmp_path / "backup.jsonl").read_bytes() == SAMPLE.read_bytes()
    assert stat.S_IMODE((tmp_path / "backup.jsonl").stat().st_mode) == 0o600

    assert processes.json("export", "--markdown", "notes")["written"] == 6
    set_status(tmp_path / "notes", "open", "done")
    ingested = processes.json("ingest", "notes")

    assert (ingested["edited_notes"], ingested["turns"]) == (1, 0)


def test_with_a_daemon_elsewhere(processes, tmp_path):
    daemon = processes.serve("--watch", tmp_path / "watched", home=tmp_path / "server")
    remote = {"url": daemon.url, "token": TOKEN}

    cut = daemon.http.post("/v1/restore", content=SAMPLE.read_bytes()[:-200])
    assert (cut.status_code, daemon.client.status().turns) == (422, 0)

    assert processes.json("restore", SAMPLE, **remote)["added"]["turns"] == 3
    piped = processes.run("export", "-", **remote).stdout
    assert daemon.http.post("/v1/restore", content=piped).json()["present"]["turns"] == 3

    processes.json("export", "--markdown", "watched", **remote)
    set_status(tmp_path / "watched", "open", "done")
    until(lambda: daemon.client.get(TASK).status == "done")
    assert daemon.client.get(TASK).basis == "stated"

    laptop = (tmp_path / "watched").rename(tmp_path / "laptop")
    set_status(laptop, "done", "shelved")
    assert processes.json("ingest", laptop, **remote)["turns"] == 0
    assert daemon.client.get(TASK).status == "shelved"
    assert not (tmp_path / "home" / "grove.db").exists()

    for name, limits in {"w": {}, "a": {"access": "admin", "projects": ["atlas"]}}.items():
        secret = daemon.http.post("/v1/tokens", json={"name": name, **limits}).json()["token"]
        headers = {"Authorization": f"Bearer {secret}"}
        assert daemon.http.get("/v1/export", headers=headers).status_code == 403
        assert daemon.http.post("/v1/restore", content=piped, headers=headers).status_code == 403

    daemon.kill()
    (tmp_path / "backup.jsonl").write_text("last night's")
    failed = processes.run("export", "backup.jsonl", **remote)
    assert (failed.returncode, len(failed.stderr.splitlines())) == (1, 1)
    assert (tmp_path / "backup.jsonl").read_text() == "last night's"
    assert list(tmp_path.glob(".grove-*")) == []
