"""Questions as a returning engineer asks them."""

from datetime import UTC, datetime

import pytest

from tests.support.grove import TUESDAY


def work(grove, name, request, reply, files):
    grove.say(request, conversation=name)
    grove.say("Edit", role="tool", conversation=name, detail={"files": files})
    grove.say(reply, role="agent", conversation=name)


@pytest.fixture
def week(grove):
    work(grove, "a", "Fix the rounding in issue 113", "It rounds once.", ["tax.py", "money.py"])
    work(grove, "a", "Now tidy the settings screen", "Tidied.", ["settings.tsx"])
    grove.clock.now = TUESDAY
    work(grove, "b", "Add refunds to the billing API", "Partial ones remain.", ["refunds.py"])
    grove.clock.advance(days=1)
    work(grove, "c", "Rank the search results by date", "They are ranked.", ["search.py"])
    grove.clock.advance(days=1)
    return grove


def test_where_did_i_leave_off(week):
    assert [each.id for each in week.recall("Where did I leave off?").conversations] == list("cba")
    assert (
        "Partial ones remain." in week.recall("where were we with refunds?").text.split("Said")[0]
    )


def test_what_did_we_do_on_tuesday(week):
    found = week.recall("What did we do on Tuesday?")

    assert [each.id for each in found.conversations] == ["b"]
    assert "Add refunds" in found.text and "nothing on" not in found.text


def test_a_day_with_no_work_gets_no_answer_made_of_its_number(week):
    week.say("18: import March", role="tool")

    assert week.recall("What did we do on 18 March?").text == ""


def test_which_files_did_we_touch(week):
    assert (
        "files: tax.py, money.py\n" in week.recall("Which files did we touch for issue 113?").text
    )


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("The PDFs are slow.", "pdf"),
        ("One PDF is slow.", "pdfs"),
        ("We queue jobs.", "queued"),
        ("Jobs are queued.", "queue"),
        ("Мы храним счета в архиве.", "архив"),
        ("Миграция сломалась вчера.", "миграции"),
        ("Die Rechnungen sind fertig.", "Rechnung"),
        ("Der Kunde wartet.", "Kunden"),
    ],
)
def test_another_form_of_a_word_is_found(grove, said, asked):
    grove.say("The port is closed.", said)

    found = grove.recall(asked)

    assert (found.turns[0].text, found.unknown) == (said, [])


def test_the_words_that_frame_a_question_are_not_called_unknown(open_sqlite):
    grove = open_sqlite()
    grove.say("Postgres holds the queue, since it has transactions.")

    assert grove.recall("Why did we choose Postgres?").unknown == []
    assert grove.recall("Why did they favour Postgres over Cassandra?").unknown == ["Cassandra"]


def test_the_leap_day_is_a_period(open_sqlite):
    grove = open_sqlite()
    grove.say("The batch ran twice.", at=datetime(2024, 2, 29, 9, tzinfo=UTC))

    assert "ran twice" in grove.recall("29 February").text


def test_an_excerpt_does_not_end_at_the_number_of_a_list_item(open_sqlite):
    grove = open_sqlite()
    files = " ".join(f"{number}. src/module_{number}.py has it now." for number in range(1, 60))
    grove.say(f"The quillfish limit is in. Files updated: {files}", role="agent")

    for tokens in range(200, 500, 13):
        assert grove.recall("quillfish limit", max_tokens=tokens).text.count("now. …") == 1
