"""What the settings ignore is never stored, however it is spelt, even once its folder is gone."""

import json
import shutil

import pytest

from grove.client import Client
from grove.core.errors import Forbidden
from tests.support.grove import put
from tests.support.waiting import free_port

REMOTE = "git@example.org:acme/hr.git"


def session(folder, text, name="s1"):
    message = {"role": "user", "content": text}
    record = {"type": "user", "uuid": text, "sessionId": name, "cwd": str(folder)}
    return json.dumps(record | {"message": message}) + "\n"


def captured(grove):
    grove.memory.scanner.scan()
    return [turn["text"] for turn in grove.call("GET", "/v1/turns")["turns"]]


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "user" / "work [old]" / "hr"
    (root / ".git").mkdir(parents=True)
    (root / "src").mkdir()
    (root / ".git" / "config").write_text(f'[remote "origin"]\n\turl = {REMOTE}\n')
    (tmp_path / "link").symlink_to(root.parent)
    return root


@pytest.fixture
def worktree(repository, tmp_path):
    private = repository / ".git" / "worktrees" / "fix"
    private.mkdir(parents=True)
    (private / "commondir").write_text("../..")
    (tmp_path / "fix" / "src").mkdir(parents=True)
    (tmp_path / "fix" / ".git").write_text(f"gitdir: {private}")
    return tmp_path / "fix"


RULES = [
    ("ignore_paths", "~/work [old]/hr/"),
    ("ignore_paths", "$HOME/work [old]/x/../hr"),
    ("ignore_paths", "{tmp}/link/hr"),
    ("ignore_paths", "{tmp}/link/h*"),
    ("ignore_projects", "HR"),
    ("ignore_projects", "https://example.org/Acme/hr"),
    ("ignore_projects", "{tmp}/link/hr"),
]


@pytest.mark.parametrize(("setting", "rule"), RULES)
def test_a_rule_covers_every_way_to_its_project_even_one_that_is_gone(
    open_sqlite, tmp_path, logs, repository, worktree, setting, rule
):
    settings = {"watch": [logs], "capture": {setting: [rule.format(tmp=tmp_path)]}}
    folders = [repository / "src", tmp_path / "link" / "hr", worktree / "src"]
    for number, folder in enumerate(folders):
        (logs / f"{number}.jsonl").write_text(session(folder, f"salary {number}", f"s{number}"))
    moving = session(tmp_path, "kept", "moving") + session(worktree, "salary there", "moving")
    (logs / "moving.jsonl").write_text(moving)
    assert captured(open_sqlite(**settings)) == ["kept"]

    shutil.rmtree(worktree)
    (logs / "late.jsonl").write_text(session(worktree, "salary, late", "late"))
    assert captured(open_sqlite(**settings)) == ["kept"]
    files = (tmp_path / "home").glob("ignored/*")
    assert not any(b"hr" in path.read_bytes() for path in files)


def test_an_answer_is_remembered_only_while_its_rule_stands(open_grove, logs, worktree):
    (logs / "a.jsonl").write_text(session(worktree, "salary"))
    assert captured(open_grove(watch=[logs], capture={"ignore_projects": ["hr"]})) == []
    shutil.rmtree(worktree)
    (logs / "b.jsonl").write_text(session(worktree, "welcome", "s2"))
    assert captured(open_grove(watch=[logs], capture={"ignore_projects": ["x"]})) == ["welcome"]


@pytest.mark.parametrize(("setting", "rule"), RULES)
def test_a_project_that_is_ignored_later_says_so_and_offers_nothing(
    open_grove, model, tmp_path, repository, setting, rule
):
    before = open_grove()
    before.direct(put("task:salaries", title="Review the salaries"), project=str(repository))
    before.say("Review the salaries in March.", project="hr")
    grove = open_grove(capture={setting: [rule.format(tmp=tmp_path)]}, model=model.settings)

    for name in ("hr", REMOTE, str(repository / "src")):
        brief = grove.call("GET", "/v1/resume", project=name)["text"]
        assert ("ignore" in brief, "salaries" in brief) == (True, False)
        hooked = grove.call(
            "POST", "/v1/recall", query="Review salaries", project=name, strict=True
        )
        assert hooked["shown"] == []
        with pytest.raises(Forbidden) as refusal:
            grove.direct(put("task:more", title="More"), project=name)
        assert refusal.value.code == "ignored_project"
    grove.say("More salaries.", project="hr")
    grove.run("update")
    status = grove.status()
    assert (status.turns, status.health, model.requests) == (1, "ok", [])
    assert any("grove forget --project hr" in note for note in status.notes)


def test_an_ignored_projects_write_is_not_spooled(monkeypatch, tmp_path):
    monkeypatch.setenv("GROVE_CAPTURE__IGNORE_PROJECTS", "hr")
    with pytest.raises(Forbidden):
        Client(f"http://127.0.0.1:{free_port()}", "token").direct(
            {"project": REMOTE, "changes": [put("task:a", title="Salaries")]}
        )
    assert not (tmp_path / "home" / "spool").exists()


def test_ignoring_the_project_of_a_plain_folder_leaves_the_projects_below_it(
    open_sqlite, tmp_path, logs
):
    above = tmp_path / "src"
    (above / "notes").mkdir(parents=True)
    settings = {"watch": [logs], "capture": {"ignore_projects": [str(above)]}}
    (logs / "a.jsonl").write_text(session(above, "left out"))
    assert captured(open_sqlite(**settings)) == []

    for name in ("notes", "gone"):
        (logs / f"{name}.jsonl").write_text(session(above / name, name, name))
    (logs / "b.jsonl").write_text(session(above, "left out too", "s2"))
    assert sorted(captured(open_sqlite(**settings))) == ["gone", "notes"]
