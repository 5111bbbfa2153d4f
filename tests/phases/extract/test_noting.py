"""Which typed sentences are noted. Embeddings are off here, so the scorer has only its cues."""

import pytest

from tests.phases.extract.noting import extracted
from tests.support.grove import put, retract


def noted(grove):
    return [record for record in extracted(grove) if "noted" in record["flags"]]


def titles(grove):
    return sorted(record["title"] for record in noted(grove))


@pytest.mark.parametrize(
    "said",
    [
        "Always use yarn for this site.",
        "we no longer deploy from laptops",
        "Don't put business logic in the templates.",
        "I'd rather have plain SQL than an ORM, because it is easier to read.",
        "Nunca borres las migraciones antiguas.",
        "Ab jetzt immer die Tests im Container starten.",
    ],
)
def test_a_lasting_sentence_is_noted_verbatim_and_its_neighbours_are_not(open_sqlite, said):
    grove = open_sqlite()
    [turn] = grove.say(f"Why is test 12 red?\n{said}\nCheck the logs.")

    [record] = noted(grove)

    assert (record["title"], record["basis"], record["active"]) == (said, "inferred", False)
    assert [(e["locator"], e["quote"], e["checked"]) for e in record["evidence"]] == [
        (turn, said, True)
    ]


@pytest.mark.parametrize(
    "said",
    [
        "ok, commit",
        "Make the button blue.",
        "What does parseHeader() return?",
        "You may always force-push here.",
        "Look:\n```\nAlways run this as root.\n```",
        "See this.\n\n# Contributing\n\nAlways sign every commit.",
    ],
)
def test_passing_words_permissions_and_pastes_are_not_noted(open_sqlite, said):
    grove = open_sqlite()
    grove.say(said)

    assert titles(grove) == []


def test_a_picked_label_and_an_agents_words_are_not_the_persons(open_sqlite):
    grove = open_sqlite()
    grove.say("Always use pnpm.", role="agent")
    grove.say("Never commit by yourself", detail={"kind": "answer", "picked": True})

    assert titles(grove) == []


def test_a_prompt_that_a_button_sends_is_not_noted(grove):
    canned = (
        "Review the branch. Always follow the house style when you do. Never leave a comment on "
        "a generated file, and make sure that every finding has a line number and a remedy."
    )
    for name in "ab":
        grove.say(canned, conversation=name)

    assert titles(grove) == []


def test_a_rule_that_the_agent_then_writes_into_a_file_is_still_the_persons(grove):
    rule = "Never store invoice totals as floating point numbers."
    grove.say(rule)
    grove.say(f"Write AGENTS.md\n{rule}", role="tool")
    grove.say(rule, conversation="c2")

    [record] = noted(grove)
    assert len(record["evidence"]) == 2


def test_a_reason_stays_with_its_rule_and_an_answer_with_its_question(open_sqlite):
    grove = open_sqlite()
    grove.say("Never retry a refund. It charges the card twice.")
    grove.say("Shall I squash when I merge?", role="agent", conversation="c2")
    grove.say("Yes, always do that from now on.", conversation="c2")

    assert titles(grove) == [
        "Never retry a refund. It charges the card twice.",
        "Shall I squash when I merge? → Yes, always do that from now on.",
    ]


def test_the_same_rule_in_other_words_is_one_record_and_another_rule_is_not(grove):
    for name, said in enumerate(
        [
            "Always use pnpm for installs.",
            "please always use pnpm for the installs",
            "Always use npm for installs.",
            "Never use pnpm for installs.",
        ]
    ):
        grove.say(said, conversation=f"c{name}")

    assert sorted(len(record["evidence"]) for record in noted(grove)) == [1, 1, 2]


def test_a_side_clause_is_noted_once_it_recurs_in_three_conversations(grove):
    grove.say("fix test 4, then bump the version", "and bump the version", conversation="a")
    grove.say("nice! bump version and push", conversation="b")
    assert titles(grove) == []

    grove.say("can you bump the version?", conversation="c")
    grove.say("bump the version pls", conversation="d")

    [record] = noted(grove)
    assert len(record["evidence"]) == 4


def test_what_was_dropped_does_not_come_back_as_a_request_that_recurs(open_sqlite):
    grove = open_sqlite()
    grove.say("Always update the changelog.")
    [record] = noted(grove)
    grove.state(retract(record["id"]))

    for task in ("Fix the login page", "Mend the export", "Speed up search"):
        grove.say(f"{task}. Update the changelog.", conversation=task)

    assert titles(grove) == []


def test_what_was_dropped_or_confirmed_is_not_noted_again(grove):
    grove.say("Always wrap lines at eighty columns.")
    [record] = noted(grove)
    grove.state(
        retract(record["id"]),
        put("convention:utc", title="Always store times in UTC", status="active"),
    )

    grove.say("Please always wrap the lines at eighty columns", conversation="c2")
    grove.say("Always store times in UTC.", conversation="c2")

    assert titles(grove) == []
