"""Cursors, projects and the failure ledger, on both stores."""

import json
import subprocess

import pytest

from tests.support.grove import log_line


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def grove(open_grove, logs):
    return open_grove(watch=[logs])


def captured(grove, **filters):
    grove.run("update")
    return [turn.text for turn in grove.client.turns(**filters)]


def append(path, data):
    with path.open("ab") as file:
        file.write(data if isinstance(data, bytes) else data.encode())


def test_half_a_line_waits_for_the_rest(grove, logs):
    line = log_line("café").encode()
    cut = line.index("é".encode()) + 1
    append(logs / "a.jsonl", log_line("first").encode() + line[:cut])
    assert (captured(grove), grove.status().backlog.capture) == (["first"], cut)

    append(logs / "a.jsonl", line[cut:])
    assert (captured(grove), grove.failures(), grove.status().backlog.capture) == (
        ["first", "café"],
        [],
        0,
    )
    assert grove.call("POST", "/v1/ingest", path=str(logs / "a.jsonl"))["turns"] == 0


def test_a_move_a_truncation_and_a_rewrite_lose_and_repeat_nothing(grove, logs):
    first, moved = logs / "a.jsonl", logs / "b.jsonl"
    first.write_text(log_line("ls") * 2 + log_line("one"))
    captured(grove)
    append(first.rename(moved), log_line("ls"))
    captured(grove)
    moved.write_text(log_line("two"))
    captured(grove)
    moved.write_text(log_line("six") + log_line("one"))

    assert captured(grove) == ["ls", "ls", "one", "ls", "two", "six"]


def test_a_broken_line_is_in_the_ledger_until_it_is_mended(grove, logs):
    (logs / "a.jsonl").write_text(log_line("one") + "{broken\n" + log_line("three"))
    assert captured(grove) == ["one", "three"]
    [failure] = grove.failures()
    assert (failure["source"], failure["line"]) == (str(logs / "a.jsonl"), 2)
    assert grove.status().health == "degraded"

    (logs / "a.jsonl").write_text(log_line("one") + log_line("two") + log_line("three"))
    assert (captured(grove), grove.status().health) == (["one", "two", "three"], "ok")


def test_a_binary_file_is_named_and_stops_no_other(grove, logs):
    (logs / "a.jsonl").write_bytes(bytes(range(256)) * 8)
    (logs / "package.json").write_text('{"name": "no log"}')
    (logs / "b.jsonl").write_text(log_line("fine"))

    assert (captured(grove), grove.status().backlog.capture) == (["fine"], 0)
    [failure] = grove.failures()
    assert "binary" in failure["error"]
    (logs / "a.jsonl").unlink()
    assert (captured(grove), grove.failures()) == (["fine"], [])


def test_one_conversation_name_in_two_projects_is_two_conversations(grove, logs):
    (logs / "a.jsonl").write_text(
        log_line("same", id="m1") + log_line("same", id="m1", project="other")
    )

    assert captured(grove, project="other") == captured(grove, project="atlas") == ["same"]


def session(folder, text):
    line = {"type": "user", "uuid": text, "sessionId": text, "cwd": str(folder)}
    line |= {"timestamp": "2026-09-21T08:00:00Z", "message": {"role": "user", "content": text}}
    return json.dumps(line) + "\n"


def git(folder, *arguments):
    folder.mkdir(parents=True, exist_ok=True)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True
    )


def test_clones_and_worktrees_stay_together_and_namesakes_stay_apart(grove, logs, tmp_path):
    remotes = {
        "a/api": "git@example.com:a/api.git",
        "b/api": "https://example.com/b/api",
        "clone": "https://ann:hunter2@Example.com/a/api/",
    }
    for name, remote in remotes.items():
        git(tmp_path / name, "init")
        git(tmp_path / name, "remote", "add", "origin", remote)
    git(tmp_path / "a/api", "commit", "--allow-empty", "-m", "Start")
    git(tmp_path / "a/api", "worktree", "add", tmp_path / "tree")
    for number, folder in enumerate(["a/api", "b/api", "tree", "clone/gone/src"]):
        (logs / f"{number}.jsonl").write_text(session(tmp_path / folder, f"deploy {number}"))
        grove.run("update")

    assert captured(grove, project="api") == ["deploy 0", "deploy 2", "deploy 3"]
    assert [t.text for t in grove.recall("deploy", project=str(tmp_path / "b/api")).turns] == [
        "deploy 1"
    ]
    assert captured(grove, project="ssh://git@example.com:22/b/api.git") == ["deploy 1"]
    projects = grove.call("GET", "/v1/projects")["projects"]
    assert ([p["slug"] for p in projects], "hunter2" in str(projects)) == (["api", "api-2"], False)


def test_ignored_paths_and_projects_are_never_stored(open_grove, logs):
    (logs / "skip").mkdir()
    (logs / "skip" / "a.jsonl").write_text(log_line("by the log's path"))
    (logs / "b.jsonl").write_text(session("/home/ann/diary/2026", "by its folder"))
    (logs / "c.jsonl").write_text(log_line("by project", project="Health") + log_line("kept"))
    ignored = {"ignore_paths": [str(logs / "skip"), "/home/*/diary"], "ignore_projects": ["health"]}
    grove = open_grove(watch=[logs], capture=ignored)

    assert captured(grove) == ["kept"]
    assert [project["slug"] for project in grove.call("GET", "/v1/projects")["projects"]] == [
        "atlas"
    ]


def test_since_and_dry_run_leave_the_rest_for_a_later_reading(open_grove, logs):
    grove, path = open_grove(), logs / "a.jsonl"
    path.write_text(
        log_line("old", timestamp="2026-01-01T00:00Z")
        + log_line("new", timestamp="2026-09-01T00:00Z")
    )

    dry = grove.call("POST", "/v1/ingest", path=str(path), dry_run=True)
    assert (dry["turns"], dry["tokens"] > 500, grove.status().turns) == (2, True, 0)
    grove.call("POST", "/v1/ingest", path=str(path), since="2026-06-01")
    assert captured(grove) == ["new"]
    grove.call("POST", "/v1/ingest", path=str(path))
    assert captured(grove) == ["new", "old"]
