"""From a line of code to the reason for it."""

import json

import pytest

from grove.capture.tailer import CURSORS
from grove.capture.turn_writer import READINGS
from grove.core.callers import OWNER
from grove.core.errors import InvalidInput, UnknownProject
from grove.core.turn_details import NO_DETAIL
from grove.core.work_keys import file_key
from grove.graph.merging import keep_apart
from grove.server.mcp import arguments
from grove.server.mcp.toolbox import Toolbox
from tests.capture.log_samples import claude, write
from tests.features.backup.story import exported, restore
from tests.features.blame.workshop import RETRY, Workshop, call, edits, refused, runs, writes
from tests.support.grove import link, put

ASKED = "Make the kiln client retry when the controller is busy"
PLAN = "# Retry three times\n\nThe controller drops requests while it is firing."


@pytest.fixture
def written(shop):
    shop.save("src/retry.py", RETRY)
    shop.converse("first", ASKED, writes("src/retry.py", RETRY))
    return shop


def test_a_line_leads_to_its_request_its_plan_and_its_commit(shop):
    shop.save("src/retry.py", RETRY)
    committed = runs("git commit -m 'Retry'", shop.commit("Retry"))
    approved = call("ExitPlanMode", "User has approved your plan.", plan=PLAN)
    shop.converse("first", ASKED, approved, "go ahead", writes("src/retry.py", RETRY), committed)

    answer = shop.blame("src/retry.py", 3)

    [origin] = answer["origins"]
    assert (origin["conversation"], origin["request"]) == ("first", ASKED)
    assert [record["title"] for record in origin["records"]] == ["Retry three times"]
    assert origin["commit"] == {"hash": shop.git("rev-parse", "HEAD").strip(), "subject": "Retry"}
    assert "still stands" in answer["text"]


def test_a_decision_is_shown_as_it_stands_now_with_what_replaced_it(shop):
    shop.save("src/retry.py", RETRY)
    approved = call("ExitPlanMode", "User has approved your plan.", plan=PLAN)
    shop.converse("first", ASKED, approved, writes("src/retry.py", RETRY))
    [old] = shop.blame("src/retry.py", 3)["origins"][0]["records"]
    new = put("decision:queue", title="Queue requests", status="accepted")
    shop.grove.state(new, link("decision:queue", "supersedes", old["id"]), project="kiln")

    records = shop.blame("src/retry.py", 3)["origins"][0]["records"]

    assert [(r["title"], r["standing"]) for r in records] == [
        ("Retry three times", "superseded"),
        ("Queue requests", "current"),
    ]


def test_the_decisions_of_earlier_work_in_the_conversation_are_left_out(shop):
    shop.save("src/retry.py", RETRY)
    other = [refused("ui.css", "Keep the header blue"), writes("ui.css", "h1 { color: blue }")]
    shop.converse(
        "first", "Restyle the header of the page", *other, ASKED, writes("src/retry.py", RETRY)
    )

    assert shop.blame("src/retry.py", 3)["origins"][0]["records"] == []


def test_an_edit_answers_for_the_lines_that_it_added_and_not_for_its_context(written):
    old = "        if response.status_code < 500:\n"
    new = "        log_every_attempt(attempt, response)\n" + old
    written.save("src/retry.py", RETRY.replace(old, new))
    written.converse("second", "Log each attempt to the journal", edits("src/retry.py", old, new))

    assert [written.writers("src/retry.py", line) for line in (4, 5, 7)] == [
        ["second"],
        ["first"],
        ["first"],
    ]


def test_writing_a_file_again_whole_does_not_take_over_its_old_lines(written):
    longer = RETRY + "DEFAULT_ATTEMPTS_FOR_GLAZE = 5\n"
    written.save("src/retry.py", longer)
    written.converse("second", "Add a default for the glaze", writes("src/retry.py", longer))

    assert [written.writers("src/retry.py", line)[0] for line in (3, 8)] == ["first", "second"]


def test_the_lines_around_it_tell_one_copy_of_a_line_from_another(shop):
    blocks = [
        f"def {name}():\n    check_{name}_twice()\n    return None\n" for name in ("glaze", "fire")
    ]
    shop.save("jobs.py", "".join(blocks))
    for name, block in zip(("first", "second"), blocks, strict=True):
        shop.converse(name, "Add one more job to run", edits("jobs.py", "", block))

    assert [shop.writers("jobs.py", line)[0] for line in (3, 6)] == ["first", "second"]


@pytest.mark.parametrize(
    ("now", "line"),
    [
        (RETRY.replace("    ", "\t").replace('"', "'").replace("\n", "\r\n"), 7),
        (RETRY.replace("(request, seconds", "(\n  request,\n  seconds"), 5),
        (RETRY.replace("500:\n            return", "500: return"), 4),
        ("\ufeff" + RETRY, 1),
    ],
    ids=["layout", "wrapped", "joined", "marked"],
)
def test_a_line_is_found_after_reformatting(written, now, line):
    written.save("src/retry.py", now)

    assert written.writers("src/retry.py", line) == ["first"]


def test_an_edit_of_a_part_of_a_line_is_found(written):
    old, new = "seconds=attempt + 1", "seconds=backoff_for(attempt)"
    written.save("src/retry.py", RETRY.replace(old, new))
    written.converse("second", "Back off for longer each time", edits("src/retry.py", old, new))

    assert written.writers("src/retry.py", 3) == ["second"]


OLD, NEW = "            return response\n", "            log_the_answer(response)\n"
SCRIPTS = {
    "path": f"""from pathlib import Path
p = Path('src/retry.py')
old = {OLD!r}
p.write_text(p.read_text().replace(old, {NEW!r} + old, 1))""",
    "open": f"""import re
with open('src/retry.py') as f: s = f.read()
assert re.search('return', s)
s = s.replace({OLD!r}, {NEW + OLD!r})
with open('src/retry.py', 'w') as f: f.write(s)""",
    "helper": f"""def swap(name, a, b):
    s = open(name).read()
    open(name, 'w').write(s.replace(a, b))
swap('src/retry.py', {OLD!r}, {NEW + OLD!r})""",
}


@pytest.mark.parametrize("form", SCRIPTS)
def test_an_edit_by_a_python_script_answers_for_what_it_added(written, form):
    written.save("src/retry.py", RETRY.replace(OLD, NEW + OLD))
    written.converse("second", "Log each answer", runs(f"python3 - <<'PY'\n{SCRIPTS[form]}\nPY"))

    assert [written.writers("src/retry.py", line) for line in (5, 6)] == [["second"], ["first"]]


@pytest.mark.parametrize(
    "command",
    [
        f"cd /tmp && cat > src/retry.py <<EOF\n{RETRY}EOF",
        f"cd /tmp\npython3 <<PY\n{SCRIPTS['path']}\nPY",
        f"python3 <<PY\n{SCRIPTS['open'].replace('f.write', 'sys.stdout.write')}\nPY",
        f"python3 <<PY\n{SCRIPTS['open']}(\nPY",
        f"python3 <<PY\nopen('src/retry.py', 'w').write({'1+' * 5_000}1)\nPY",
    ],
    ids=["copied elsewhere", "run elsewhere", "printed", "broken", "deep"],
)
def test_a_command_that_shows_no_edit_of_the_file_is_not_in_its_history(written, command):
    written.converse("second", "Try it out on a copy", runs(command))

    assert written.writers("src/retry.py") == ["first"]


@pytest.mark.parametrize(
    ("then", "output", "writers"),
    [
        ("\npytest", "Exit code 1\n1 failed", ["first"]),
        ("\npytest", "Permission to use Bash has been denied.", []),
        ("\npytest", "Exit code 1\nbash: src/retry.py: Permission denied", []),
        ("", "Exit code 1\nNo space left on device", []),
    ],
)
def test_a_file_is_written_though_a_later_step_of_the_command_fails(shop, then, output, writers):
    shop.save("src/retry.py", RETRY)
    command = f"cat > src/retry.py <<'EOF'\n{RETRY}EOF{then}"
    shop.converse("first", ASKED, runs(command, output, failed=True))

    assert shop.writers("src/retry.py", 3) == writers


def test_a_file_is_followed_through_a_rename(written):
    (written.root / "src/retry.py").rename(written.root / "patience.py")

    for line in (4, None):
        [origin] = written.blame("patience.py", line)["origins"]
        assert (origin["conversation"], origin["path"]) == ("first", "src/retry.py")


def test_no_log_explains_what_a_person_wrote_even_if_an_agent_committed_it(written):
    written.save("mine.py", "response = send_with_timeout(request, seconds=attempt + 1)\n")
    written.converse("second", "commit", runs("git commit -m Mine", written.commit("Mine")))

    answer = written.blame("mine.py", 1)

    assert (answer["origins"], answer["text"]) == ([], "No log explains mine.py:1.")


@pytest.mark.parametrize(
    "means",
    [call("Agent", "Done.", prompt="Add retries"), runs("sed -i s/2/3/ src/retry.py")],
    ids=["subagent", "shell"],
)
def test_a_commit_explains_a_line_that_no_logged_edit_shows(shop, means):
    shop.save("src/retry.py", RETRY)
    shop.converse("first", ASKED, means, runs("git commit -m Retry", shop.commit("Retry")))

    [origin] = shop.blame("src/retry.py", 3)["origins"]

    assert (origin["request"], origin["match"]) == (ASKED, "commit")


def test_a_subagents_edit_leads_to_the_request_in_its_parent(shop):
    shop.save("src/retry.py", RETRY)
    shop.converse("first", ASKED)
    shop.converse("first", writes("src/retry.py", RETRY), isSidechain=True, agentId="a1")

    [origin] = shop.blame("src/retry.py", 3)["origins"]

    assert (origin["conversation"], origin["request"]) == ("first", ASKED)


def echoed(step):
    """A subagent's call, as the `progress` lines of its parent's log."""
    lines = []
    for number, (kind, content) in enumerate(step):
        data = {"type": "agent_progress", "agentId": "a1"}
        data["message"] = {"type": kind, "uuid": f"e{number}", "message": {"content": content}}
        lines.append(claude(f"p{number}", "progress", None, data=data))
    return lines


@pytest.mark.parametrize("in_two_readings", [False, True])
def test_a_subagents_edit_is_known_from_its_parents_log_alone(shop, in_two_readings):
    shop.save("src/retry.py", RETRY)
    title = {"type": "ai-title", "aiTitle": "Retries"}
    steps = [*echoed(call("Read", file_path="a.py")), *echoed(writes("src/retry.py", RETRY))]
    lines = [claude("u", "user", ASKED), *steps, title]
    for end in (-2, None) if in_two_readings else (None,):
        log = write(shop.logs / "s1.jsonl", lines[:end])
        shop.grove.call("POST", "/v1/ingest", path=str(log))

    [origin] = shop.blame("src/retry.py", 3)["origins"]

    assert (origin["conversation"], origin["request"], origin["match"]) == ("s1", ASKED, "text")
    turns = shop.grove.call("GET", "/v1/turns")["turns"]
    assert [turn["conversation"] for turn in turns] == ["s1", "s1:agent-a1", "s1"]


def test_a_subagent_that_has_a_log_is_read_from_that_alone(shop):
    write(shop.logs / "s1/subagents/agent-a1.jsonl", [])
    lines = [claude("u", "user", ASKED), *echoed(writes("src/retry.py", RETRY))]

    step = shop.grove.call("POST", "/v1/ingest", path=str(write(shop.logs / "s1.jsonl", lines)))

    assert step["turns"] == 1


@pytest.mark.parametrize(("command", "writers"), [("worktree add", ["first"]), ("init", [])])
def test_an_edit_counts_in_a_worktree_of_any_name_and_in_no_other_repository(
    shop, command, writers
):
    shop.save("src/retry.py", RETRY)
    shop.commit("Retry")
    shop.git(*command.split(), "../hotfix")
    shop.converse("first", ASKED, writes(str(shop.root.parent / "hotfix/src/retry.py"), RETRY))

    assert shop.writers("src/retry.py", 3) == writers


def test_a_file_has_its_history_newest_first_and_its_rules(written):
    rule = "Never catch every exception in here"
    steps = [refused("src/retry.py", rule), edits("src/retry.py", "=3", "=4")]
    written.converse("second", "Try four times and not three", *steps)

    answer = written.blame("src/retry.py")

    assert [origin["conversation"] for origin in answer["origins"]] == ["second", "first"]
    assert [record["title"] for record in answer["rules"]] == [rule]


def test_every_natural_spelling_names_the_same_line(written):
    root = written.root
    requests = [
        {"project": "kiln", "path": "src/retry.py", "line": 3},
        {"project": "kiln", "path": f"{root}/src/retry.py", "line": "3"},
        {"project": f"{root}/src", "path": "retry.py:3"},
        {"project": f"{root}/src", "path": "./src/retry.py:3:9"},
        {"project": str(root), "path": "src\\retry.py#L3"},
        {"project": str(root), "path": "src/retry.py(3,9)"},
        {"path": f"{root}/src/retry.py", "line": 3},
    ]

    for request in requests:
        answer = written.grove.call("POST", "/v1/blame", **request)
        assert (answer["path"], answer["line"], len(answer["origins"])) == ("src/retry.py", 3, 1)


@pytest.mark.parametrize(
    ("cwd", "path"),
    [
        ("C:\\Users\\ann\\oven", "C:\\Users\\ann\\oven\\src\\retry.py"),
        ("/gone/oven", "/gone/oven/.claude/worktrees/x/src/retry.py"),
    ],
)
def test_a_checkout_is_explained_by_logs_that_name_another_folder(shop, cwd, path):
    shop.save("src/retry.py", RETRY)
    shop.converse("first", ASKED, writes(path, RETRY), cwd=cwd)

    assert shop.writers("src/retry.py", 3) == ["first"]
    assert shop.writers(str(shop.root / "src/retry.py"), 3, project="oven") == ["first"]


def test_a_folder_that_is_no_repository_is_found_by_an_absolute_path(shop, tmp_path):
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/retry.py").write_text(RETRY)
    shop.converse("first", ASKED, writes("retry.py", RETRY), cwd=str(tmp_path / "plain"))

    assert shop.writers(str(tmp_path / "plain/retry.py"), 3, project=None) == ["first"]


def test_git_is_asked_of_a_moved_line_and_runs_no_program_of_the_repository(written):
    written.save(".gitattributes", "* diff=spy filter=spy\n")
    written.commit("Retry")
    for setting in ("diff.spy.textconv", "filter.spy.clean", "filter.spy.smudge", "core.fsmonitor"):
        written.git("config", setting, "touch spied; cat")
    written.save("src/retry.py", "import time\n" + RETRY)

    assert written.blame("src/retry.py", 4)["origins"][0]["commit"]["subject"] == "Retry"
    assert not (written.root / "spied").exists()


def test_turns_that_are_read_again_gain_their_lines(written):
    store = written.grove.memory.store
    with store.write() as tx:
        tx.turns.replace(
            [turn.model_copy(update={"detail": NO_DETAIL}) for turn in tx.turns.scan()]
        )
        READINGS.on(tx.session).delete("turns")
        cursors = CURSORS.on(tx.session)
        for key, cursor in cursors.items().items():
            cursors.put(key, cursor.model_copy(update={"reader_version": 0}))
    assert written.writers("src/retry.py", 3) == []

    written.grove.run("update")

    assert written.writers("src/retry.py", 3) == ["first"]


@pytest.mark.parametrize("in_folder", [True, False])
def test_the_mcp_tool_gives_the_text(written, monkeypatch, in_folder):
    monkeypatch.chdir(written.root)
    toolbox = Toolbox(written.grove.connection, in_folder=in_folder, project="kiln")

    assert ASKED in toolbox.blame(arguments.GetBlame(path="src/retry.py", line=3))


def test_a_gone_worktree_explains_a_line_until_a_person_keeps_it_apart(shop):
    shop.save("src/retry.py", RETRY)
    shop.converse("here", "What does this repository do?")
    shop.converse("there", ASKED, writes("src/retry.py", RETRY), cwd="/gone/kiln-fix")
    shop.converse("unlike", ASKED, writes("src/retry.py", LONG), cwd="/gone/kiln-ui")

    assert shop.writers("src/retry.py", 3) == shop.writers("src/retry.py") == ["there"]
    assert "This draws on kiln-fix" in shop.blame("src/retry.py", 3)["text"]

    with shop.grove.memory.store.write() as tx:
        keep_apart(tx, ["kiln", "kiln-fix", "kiln-ui"])
    assert shop.writers("src/retry.py", 3) == []


def test_a_commits_hash_explains_a_line_of_a_checkout_that_grove_does_not_know(shop):
    shop.save("src/retry.py", RETRY)
    steps = [call("Agent", "Done.", prompt="Add retries")]
    shop.converse("alike", ASKED, *steps, runs("git commit", "[main 1234567] Retry"), cwd="/a/b")
    committed = runs("git commit -m Retry", shop.commit("Retry"))
    same_subject = {"hash": "7654321", "subject": "Retry", "at": shop.grove.clock()}
    assert shop.writers("src/retry.py", 3, commit=same_subject) == []

    shop.converse(
        "first", ASKED, call("Agent", "Done.", prompt="Retry"), committed, cwd="/gone/oven"
    )

    assert shop.writers("src/retry.py", 3) == ["first"]


def test_a_known_project_is_explained_by_its_own_logs_alone(shop):
    shop.save("src/retry.py", RETRY)
    shop.converse("here", "What does this repository do?")
    shop.converse("there", ASKED, writes("src/retry.py", RETRY), cwd="/gone/oven")

    assert shop.writers("src/retry.py", 3) == []
    shop.grove.call("POST", "/v1/project-merges", **{"from": "oven", "into": "kiln"})
    assert shop.writers("src/retry.py", 3) == ["there"]


@pytest.mark.parametrize(
    ("path", "line", "cause"),
    [
        ("src/retry.py", 8, "has 7 line"),
        ("src/retry.py:0", None, "no line 0"),
        ("absent.py", 1, "no file"),
        ("a" * 300, 1, "no file"),
        ("src", None, "is a folder"),
        (".", None, "is a folder"),
        ("src/retry.py:abc", None, "'abc' is no line number"),
        ("src/retry.py:-3", None, "'-3' is no line number"),
        ("../secret.txt", 1, "no folder of the project"),
    ],
)
def test_a_mistake_is_named(written, path, line, cause):
    (written.root.parent / "secret.txt").write_text("hidden\n")

    with pytest.raises(InvalidInput, match=cause):
        written.blame(path, line)


def test_a_file_that_is_not_there_is_said_to_be_so_and_keeps_its_history(written):
    assert written.blame("src/rerty.py")["text"].endswith("has no file of that name.")
    assert "no file" not in written.blame("src/retry.py")["text"]

    (written.root / "src/retry.py").unlink()

    assert written.writers("src/retry.py") == ["first"]


def test_a_wrong_slug_is_an_error(written):
    with pytest.raises(UnknownProject):
        written.blame("src/retry.py", 1, project="klin")


def test_another_token_gets_no_file_read_and_no_private_edit(written):
    other = written.grove.as_token("bob", access="read")

    with pytest.raises(InvalidInput, match="content"):
        written.blame("src/retry.py", 3, grove=other)
    assert written.blame("src/retry.py", 3, grove=other, content=RETRY)["origins"] == []
    assert written.blame("src/retry.py", grove=other)["origins"] == []


def test_a_conversation_off_the_record_explains_nothing(shop):
    shop.save("src/retry.py", RETRY)
    shop.converse("first", ASKED, writes("src/retry.py", RETRY), "This is off the record.")

    assert shop.writers("src/retry.py", 3) == []


LONG = "".join(f"temperature_of_shelf_{number} = read_probe({number})\n" for number in range(200))


def test_a_long_edit_is_followed_whole_though_its_code_is_not_kept(shop):
    shop.save("shelves.py", LONG)
    shop.converse("first", ASKED, writes("shelves.py", LONG))

    assert shop.writers("shelves.py", 101) == ["first"]
    assert "shelf_100 " not in json.dumps(shop.grove.call("GET", "/v1/turns"))


@pytest.mark.parametrize(
    "what", [{"conversation": "first"}, {"matching": "temperature_of_shelf_100 = read_probe(100)"}]
)
def test_forgetting_reaches_the_hashes(shop, what):
    shop.save("shelves.py", LONG)
    shop.converse("first", ASKED, writes("shelves.py", LONG))

    shop.grove.call("POST", "/v1/forget", project="kiln", confirm=True, **what)

    assert shop.writers("shelves.py", 101) == []
    with shop.grove.memory.store.read() as tx:
        assert tx.turns.work.latest(OWNER, [file_key("shelves.py")], 10) == []


def test_lines_follow_an_export_and_a_shipment(written, elsewhere):
    restored, team = elsewhere("restored"), elsewhere("team")
    restore(restored, exported(written.grove))
    turns = written.grove.call("GET", "/v1/turns")["turns"]
    sent = ("id", "conversation", "project", "role", "text", "at", "source", "detail")
    team.call("POST", "/v1/turns", turns=[{name: turn[name] for name in sent} for turn in turns])

    for other in (restored, team):
        assert written.writers("src/retry.py", 3, grove=other) == ["first"]


def test_the_command_works_from_a_folder_inside_the_checkout(open_sqlite, processes, tmp_path):
    shop = Workshop(open_sqlite(), tmp_path)
    shop.save("src/retry.py", RETRY)
    shop.save("src/mine.py", "print('written by a person')\n")
    shop.converse("first", ASKED, writes("src/retry.py", RETRY))

    found = processes.run("blame", "retry.py:3", cwd=shop.root / "src")
    nothing = processes.run("blame", "src/mine.py:1", "--json", cwd=shop.root / "src")

    assert ASKED in found.stdout
    assert (nothing.returncode, json.loads(nothing.stdout)["origins"]) == (0, [])
