"""Has the model read a batch of turns, or a prose directive, and say what to keep."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from grove.core.changes import Change
from grove.core.ontology import Ontology
from grove.core.records import Record
from grove.core.rendering import clipped, one_line, ontology_text, record_text
from grove.core.schemas.reads import PendingBatch
from grove.core.settings import Settings
from grove.core.turns import Turn, normalise_quote, prompt_limit
from grove.core.values import Basis
from grove.llm.budget import TokenUsage
from grove.llm.model import Model, prompt
from grove.phases.update.claims import Claims, ModelClaim, quoting, to_changes

_CONTEXT_CHARACTERS = 1_500
_RECORD_CHARACTERS = 900
_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:turn|records|earlier|new|account)\b)", re.IGNORECASE)


def instructions(ontology: Ontology, task: str) -> str:
    return "\n\n".join(
        [
            prompt(__package__, task),
            prompt(__package__, "keeping"),
            ontology_text(ontology),
            prompt(__package__, "example"),
        ]
    )


class Interpreter:
    def __init__(self, model: Model, settings: Settings, ontology: Ontology) -> None:
        self._model = model
        self._ontology = ontology
        self._zone = settings.zone
        self._longest_turn = settings.update.batch_characters

    def batch(self, batch: PendingBatch, usage: TokenUsage) -> list[Change]:
        turns = [*batch.context, *batch.turns]
        shown = [*batch.noted, *batch.related]
        labels = {turn.id: f"t{number}" for number, turn in enumerate(turns, start=1)}
        earlier = [self._turn(t, labels[t.id], _CONTEXT_CHARACTERS) for t in batch.context]
        new = [self._turn(turn, labels[turn.id], self._longest_turn) for turn in batch.turns]
        user = "\n".join(
            [
                self._setting(batch.project, shown),
                *(["<earlier>", *earlier, "</earlier>"] if earlier else []),
                *["<new>", *new, "</new>"],
            ]
        )
        reply = self._model.structured(instructions(self._ontology, "update"), user, Claims, usage)
        ids = {label: turn for turn, label in labels.items()}

        def cite(claim: ModelClaim) -> dict[str, Any]:
            return {"evidence": quoting(claim, locator=ids.get(claim.turn, claim.turn[:100]))}

        return to_changes(reply, cite, {record.id: record for record in shown})

    def prose(
        self,
        text: str,
        author: str,
        project: str | None,
        related: list[Record],
        now: datetime,
        usage: TokenUsage,
    ) -> list[Change]:
        account = f'<account at="{self._when(now)}">\n{_inert(text)}\n</account>'
        user = f"{self._setting(project, related)}\n{account}"
        reply = self._model.structured(instructions(self._ontology, "prose"), user, Claims, usage)

        def cite(claim: ModelClaim) -> dict[str, Any]:
            # An invented quote is dropped. A real one is stated only once a person's turn has it.
            if not normalise_quote(claim.quote) or normalise_quote(
                claim.quote
            ) not in normalise_quote(text):
                return {}
            basis = Basis.STATED if claim.turn == "person" else Basis.INFERRED
            return {"evidence": quoting(claim, source=f"account by {author}"), "basis": basis}

        return to_changes(reply, cite, {record.id: record for record in related})

    def _setting(self, project: str | None, related: Sequence[Record]) -> str:
        records = [
            clipped(record_text(record, self._zone), _RECORD_CHARACTERS)
            + f"\n  set by revisions: {record.set_by}" * (record.revision > 1)
            for record in related
        ]
        scope = f"Project: {project}. Its own record is project:{project}. " if project else ""
        shown = _inert("\n".join(records)) or "(none yet)"
        return f"{scope}Times are local, in {self._zone}.\n<records>\n{shown}\n</records>"

    def _turn(self, turn: Turn, label: str, limit: int) -> str:
        text = clipped(turn.text, prompt_limit(turn.role, turn.source.locator) or limit)
        if about := turn.detail.question:
            text = f"(on: {clipped(about, _CONTEXT_CHARACTERS)})\n{text}"
        speaker = re.sub(r'[<>"]', "", one_line(turn.speaker))[:80]
        heading = (
            f'label="{label}" role="{turn.role}" speaker="{speaker}" at="{self._when(turn.at)}"'
        )
        return f"<turn {heading}>\n{_inert(text)}\n</turn>"

    def _when(self, moment: datetime) -> str:
        local = moment.astimezone(self._zone)
        return f"{local:%A} {local.isoformat(timespec='minutes')}"


def _inert(text: str) -> str:
    """Text cannot open or close the prompt's own sections."""
    return _OUR_TAGS.sub("‹", text)
