"""Programs written against a release keep working, and what it stored opens whole."""

import json
from copy import deepcopy

import pytest

from grove.server.app import create_app
from tests.features.backup.story import restore
from tests.release.record import FOLDER, SETTINGS, WRITTEN_BY
from tests.release.stores import load_neo4j, load_sqlite
from tests.release.surface import command_facts, command_line, http_facts, losses, surface
from tests.support.grove import outcomes, put

RELEASES = sorted(file.parent for file in FOLDER.glob("*/surface.txt"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def read(release, name):
    return (release / name).read_text(encoding="utf-8")


def as_released(present, released):
    """The present answer without the fields that were added since."""
    if isinstance(present, dict) and isinstance(released, dict):
        kept = present.keys() & released.keys()
        return {name: as_released(present[name], released[name]) for name in kept}
    if isinstance(present, list) and isinstance(released, list) and len(present) == len(released):
        return list(map(as_released, present, released))
    return present


def assert_answers_as_it_did(grove, answers):
    for route, id, data, released in map(json.loads, answers.splitlines()):
        assert as_released(grove.call("GET", route, id, **data), released) == released, route
    assert grove.recall("invoices numbered", project="ledger").turns
    assert outcomes(grove.direct(put("task:ship-billing", status="done"))) == ["written"]
    awaited = {"id": "late", "conversation": "c3", "text": "We never round before summing."}
    grove.call("POST", "/v1/turns", turns=[awaited | {"project": "ledger", "role": "human"}])
    assert grove.get("ledger/convention:rounding", project="ledger").basis == "stated"


@each_release
def test_nothing_of_the_surface_is_lost(open_sqlite, release):
    released = set(read(release, "surface.txt").splitlines())

    assert losses(released, surface(open_sqlite())) == []


@each_release
def test_the_store_opens_whole(open_grove, store, clock, tmp_path, release):
    if store:
        load_neo4j(read(release, "neo4j.jsonl"), store["uri"])
    else:
        load_sqlite(read(release, "sqlite.sql"), tmp_path / "home" / "grove.db")
    clock.now = WRITTEN_BY

    answers = read(release, "neo4j-answers.jsonl" if store else "sqlite-answers.jsonl")
    assert_answers_as_it_did(open_grove(**SETTINGS), answers)


@each_release
def test_the_export_restores_whole(open_grove, clock, release):
    clock.now = WRITTEN_BY
    grove = open_grove(**SETTINGS)

    restore(grove, (release / "export.jsonl").read_bytes())

    assert_answers_as_it_did(grove, read(release, "sqlite-answers.jsonl"))


@pytest.fixture
def losses_after(open_sqlite):
    """What is reported once the OpenAPI document has been changed by a function."""
    document = create_app(open_sqlite().memory).openapi()

    def after(change):
        changed = deepcopy(document)
        change(changed["paths"], changed["components"]["schemas"])
        return losses(set(http_facts(document)), set(http_facts(changed)))

    return after


def test_a_removed_route_is_a_loss(losses_after):
    assert "route GET /v1/audit" in losses_after(lambda paths, _: paths.pop("/v1/audit"))


def test_a_removed_field_is_a_loss(losses_after):
    lost = losses_after(lambda _, schemas: schemas["Record"]["properties"].pop("aliases"))

    assert "schema Record > aliases" in lost


def test_a_newly_required_field_is_a_loss(losses_after):
    lost = losses_after(lambda _, schemas: schemas["RecallRequest"]["required"].append("limit"))

    assert lost == ["schema RecallRequest > limit is required"]


@pytest.mark.parametrize(("maximum", "count"), [(999, 1), (5_000, 0)])
def test_a_limit_may_only_widen(losses_after, maximum, count):
    def change(_, schemas):
        schemas["RecallRequest"]["properties"]["limit"]["maximum"] = maximum

    assert len(losses_after(change)) == count


def test_an_addition_is_no_loss(losses_after):
    def change(paths, schemas):
        paths["/v1/more"] = paths["/v1/recall"]
        schemas["RecallRequest"]["properties"]["more"] = {"type": "string"}

    assert losses_after(change) == []


def test_a_removed_flag_is_a_loss():
    commands = command_line()
    released = set(command_facts(commands))
    recall = commands.commands["recall"]
    recall.params = [each for each in recall.params if "--all" not in each.opts]

    assert losses(released, set(command_facts(commands))) == ["command grove recall > --all"]
