import json
from collections import Counter

import pytest
from pydantic import ValidationError

from bench.continuity.answers import measure_answers, token_f1
from bench.continuity.baselines import Logs
from bench.continuity.evaluation import DIRECTED, Evaluation
from bench.continuity.history import sessions
from bench.continuity.phrases import holds
from bench.continuity.scenarios import Project, Scenario, load_projects
from bench.continuity.scoring import room, score
from bench.dataset import Dataset
from tests.support.grove import log_line
from tests.support.model import claims, message
from tests.support.processes import variables


def told(day, speaker, text, *changes):
    return {"at": f"2026-03-{day:02}", "turns": [{speaker: text, "then": list(changes)}]}


KILN = [
    told(
        2, "Ann", "The kiln fires at 900 degrees.", {"put": "system:kiln", "title": "Kiln at 900"}
    ),
    told(
        9,
        "Ann",
        "Keep both doors shut.",
        {"put": "convention:doors", "title": "Keep both doors shut", "status": "active"},
        {"link": "convention:doors constrains system:kiln"},
    ),
    told(20, "Ann", "It is 950 now.", {"put": "system:kiln", "title": "Kiln at 950"}),
]


def scenario(**fields):
    given = {"name": "kiln", "ability": "correction", "request": "kiln heat?", "must": ["950"]}
    return Scenario(**given | {"history": KILN} | fields)


def pottery(*scenarios):
    things = {"people": ["Ann", "Bo"], "things": ["clay order", "shelf"], "distractors": []}
    return Project(project="pottery", scenarios=list(scenarios), **things)


@pytest.fixture
def one_routine_day(monkeypatch):
    monkeypatch.setattr("bench.continuity.history._ROUTINE_DAYS", ["2026-03-01"])


@pytest.fixture
def named_model(model, monkeypatch):
    for name, value in variables(model=model.settings).items():
        monkeypatch.setenv(name, value)
    return model


def test_there_are_seven_scenarios_for_each_of_six_abilities():
    scenarios = [each for project in load_projects() for each in project.scenarios]

    assert list(Counter(each.ability for each in scenarios).values()) == [7] * 6
    assert len({each.name for each in scenarios}) == 42


def test_every_history_overflows_the_budget_and_holds_nothing_that_is_to_be_missing():
    for project in load_projects():
        said = "\n".join(line.text for session in sessions(project) for line in session.lines)

        assert len(said) > 10 * room(600)
        for each in project.scenarios:
            assert not any(holds(said, term) for term in each.missing)
            assert all(holds(each.request, term) for term in (*each.missing, *each.known))


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [({"must": ["975"]}, "nobody says '975'"), ({"request": "Is it 950?"}, "gives the answer")],
)
def test_a_scenario_that_no_log_could_answer_or_that_answers_itself_is_refused(fields, complaint):
    with pytest.raises(ValidationError, match=complaint):
        scenario(**fields)


@pytest.mark.parametrize(
    ("fields", "text", "faults", "misleading"),
    [
        ({"stale": ["900"]}, "It was 900, and is 950.", [], False),
        ({"stale": ["900"]}, "It is 900.", ["lacks “950”", "gives the stale “900” alone"], True),
        ({}, "Turn a9501f says 1950.", ["lacks “950”"], False),
        ({}, "x" * 30 + " 950", ["lacks “950”"], False),
        ({"must": ["900"], "must_not": ["950"]}, "900, 950", ["leaks the later “950”"], True),
        ({"missing": ["glaze"]}, "950. The glaze is blue.", ["is silent on “glaze”"], False),
        ({"missing": ["glaze"]}, "950\nno match for: glaze", [], False),
        ({"missing": ["glaze"]}, "950. I can't find a glaze.", [], False),
        ({"known": ["kiln"]}, "950\nnothing on: heat, kiln", ["denies knowing “kiln”"], True),
    ],
)
def test_the_scorer_judges_only_the_text_within_the_budget(fields, text, faults, misleading):
    verdict = score(scenario(**fields), text, tokens=10)

    assert (verdict.faults, verdict.misleading) == (faults, misleading)


def test_baselines_stop_at_the_date_asked_and_grep_names_what_it_did_not_find(one_routine_day):
    asked = scenario(must=["900"], known_at="2026-03-10")
    logs = Logs(sessions(pottery(asked)), tokens=25)

    assert logs.recent("pottery", asked) == "2026-03-09 Ann: Keep both doors shut."
    assert logs.grep("pottery", asked) == (
        "no match for: heat\n2026-03-02 Ann: The kiln fires at 900 degrees."
    )


def test_each_ablation_fails_the_scenario_that_needs_what_it_removes(one_routine_day, tmp_path):
    elsewhere = [told(1, "Bo", "Good morning."), told(25, "Bo", "Keep both doors shut. 900, 950")]
    project = pottery(
        scenario(name="rule", ability="constraint", must=["doors shut"]),
        scenario(
            name="then", history=elsewhere, known_at="2026-03-10", must=["900"], must_not=["950"]
        ),
    )

    results = Evaluation([project], 600, tmp_path).without_model()

    assert {r.system: [t.scenario.name for t in r.trials if t.verdict.faults] for r in results} == {
        "Grove: capture alone": ["rule"],
        "… and the brief, in 2,000 tokens more": [],
        DIRECTED: [],
        "… link expansion off": ["rule"],
        "… the fold's time filter off": ["then"],
    }


def test_a_named_model_interprets_answers_and_is_metered(one_routine_day, named_model, tmp_path):
    def reply(request):
        if request.get("tools"):
            return message("It fires at 950.")
        if "<new>" in (asked := request["messages"][0]["content"]):
            claim = {"op": "put", "id": "system:kiln", "title": "Kiln at 950", "turn": "t1"}
            return claims(*[claim | {"quote": "It is 950 now."}] * ("950 now" in asked))
        return claims()

    named_model.always = reply

    recalled, asked = Evaluation([pottery(scenario())], 600, tmp_path).with_model()

    assert "Kiln at 950" in recalled.trials[0].text
    assert (asked.trials[0].text, asked.trials[0].verdict.faults) == ("It fires at 950.", [])
    assert asked.usage.calls == recalled.usage.calls + 1 == len(named_model.requests)
    assert asked.usage.tokens == 100 * len(named_model.requests)


def test_token_f1_ignores_case_articles_endings_and_citations():
    assert token_f1("The adoption agencies [0a1b2c3d4e5f].", "Adoption agency") == 1
    assert token_f1("in May 2023", "7 May, 2023") == pytest.approx(2 / 3)
    assert token_f1("", "May") == 0


def test_answers_are_scored_by_category(named_model, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "atlas.jsonl").write_text(log_line("I bought a red kite."))
    question = {"project": "atlas", "question": "What was bought?", "evidence_lines": [1]}
    answers = [{"answer": "red kite", "category": 1}, {"answer": 2022, "category": 2}]
    (tmp_path / "questions.jsonl").write_text("\n".join(json.dumps(question | a) for a in answers))
    named_model.always = lambda request: message("A red kite") if request.get("tools") else claims()

    assert measure_answers(Dataset.read(tmp_path), tmp_path).splitlines()[2:] == [
        "| 1 | 1 | 1.000 |",
        "| 2 | 1 | 0.000 |",
        "| all | 2 | 0.500 |",
        "",
        "3 model calls and 300 tokens, interpretation included.",
    ]
