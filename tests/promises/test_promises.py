"""The README's promises hold through random lives of a memory. `make test-promises` runs long."""

import os

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from grove.core.fold.claims import Timeline
from grove.core.speech import Support
from tests.promises.machine import MemoryMachine

QUICK_LIVES = 12
LIVES = int(os.environ.get("PROMISES_LIVES", "0"))  # for a long run, with a fresh seed


def live(store, lives, **more):
    chosen = settings(max_examples=lives, stateful_step_count=30, **more)
    run_state_machine_as_test(lambda: MemoryMachine(store), settings=chosen)


def assert_caught():
    with pytest.raises(AssertionError):
        live({}, QUICK_LIVES, phases=[Phase.generate], report_multiple_bugs=False)


def test_the_promises_hold(store):
    if LIVES:
        live(store, LIVES // 10 if store else LIVES, derandomize=False)
    else:
        live(store, 2 if store else QUICK_LIVES)


def test_it_catches_a_yes_that_vouches_for_anything(monkeypatch):
    monkeypatch.setattr("grove.graph.write.persons_word.weigh", lambda *_, **__: Support())

    assert_caught()


def test_it_catches_a_late_log_that_overrules_a_newer_word(monkeypatch):
    """A found quote loses its date, as it did when only directives were checked for age."""
    date_word = Timeline._date_word

    def date_only_directives(timeline, claim):
        claim.quoted_at = claim.source.quoted_at
        date_word(timeline, claim)

    monkeypatch.setattr(Timeline, "_date_word", date_only_directives)

    assert_caught()
