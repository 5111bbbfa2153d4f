"""The one scorer. It sees a scenario and the text that a system returned, and nothing else."""

from dataclasses import dataclass

from bench.continuity.phrases import admits_missing, holds, lists_as_missing
from bench.continuity.scenarios import Scenario
from grove.core.token_sizes import BYTES_PER_TOKEN


@dataclass(frozen=True, slots=True)
class Verdict:
    faults: list[str]  # none for a pass
    misleading: bool  # it gave a wrong value, which is worse than giving none


def room(tokens: int) -> int:
    """The budget in bytes, at the same rate for every system."""
    return tokens * BYTES_PER_TOKEN


def score(scenario: Scenario, returned: str, tokens: int) -> Verdict:
    text = returned.encode()[: room(tokens)].decode(errors="ignore")
    absent = [phrase for phrase in scenario.must if not holds(text, phrase)]
    stale = scenario.stale if absent else []  # beside its correction, an old value is history
    wrong = [
        *(f"gives the stale “{p}” alone" for p in stale if holds(text, p)),
        *(f"leaks the later “{p}”" for p in scenario.must_not if holds(text, p)),
        *(f"denies knowing “{p}”" for p in scenario.known if lists_as_missing(text, p)),
    ]
    omitted = [
        *(f"lacks “{phrase}”" for phrase in absent),
        *(f"is silent on “{p}”" for p in scenario.missing if not admits_missing(text, p)),
    ]
    return Verdict([*omitted, *wrong], misleading=bool(wrong))
