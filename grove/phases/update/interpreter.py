"""Has the model read a batch of turns, or a prose directive, and say what to keep."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo
from itertools import groupby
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
from grove.phases.update.claims import Claims, ModelClaim, ShortClaims, quoting, to_changes
from grove.phases.update.judging import awaits_judgement
from grove.phases.update.packing import Limits

_CONVERSATIONS = 20  # in one batch
_SHORT_CONVERSATIONS = 3
_CONTEXT_CHARACTERS = 1_500
_RECORD_CHARACTERS = 900
_SHORT_RECORDS = 8
_SHORT_TITLE = 120
_OUR_TAGS = re.compile(
    r"<(?=\s*/?\s*(?:turn|records|earlier|new|account|conversation)\b)", re.IGNORECASE
)


def instructions(settings: Settings, ontology: Ontology, task: str) -> str:
    if settings.model.is_small:
        return prompt(__package__, "short")
    return "\n\n".join(
        [
            prompt(__package__, task),
            prompt(__package__, "keeping"),
            ontology_text(ontology),
            prompt(__package__, "example"),
        ]
    )


def model_limits(settings: Settings) -> Limits:
    characters, turns = settings.model_batch_characters, settings.update.batch_turns
    if settings.model.is_small:
        return Limits(characters, _SHORT_CONVERSATIONS, turns)
    return Limits(characters, _CONVERSATIONS, turns, earlier_turns=4, with_work=True)


def record_as_shown(record: Record, zone: tzinfo) -> str:
    """What structure proves is only named, so that it is not made again."""
    if record.extracted and not awaits_judgement(record):
        return f"[{record.id}] {one_line(record.title)[:_SHORT_TITLE]}"
    text = clipped(record_text(record, zone, quotes=0), _RECORD_CHARACTERS)
    return f"{text}\n  set by revisions: {record.set_by}" if record.revision > 1 else text


class Interpreter:
    """Writes the prompt for some turns or some prose, and makes changes of the model's reply."""

    def __init__(self, model: Model, settings: Settings, ontology: Ontology) -> None:
        self._model = model
        self._ontology = ontology
        self._settings = settings
        self._zone = settings.zone
        self._is_small = settings.model.is_small
        self._longest_turn = settings.model_batch_characters

    def batch(self, batch: PendingBatch, usage: TokenUsage) -> list[Change]:
        turns = [*batch.context, *batch.turns]
        shown = [*batch.noted, *batch.related]
        labels = {turn.id: f"t{number}" for number, turn in enumerate(turns, start=1)}
        threads = list(dict.fromkeys(turn.thread for turn in batch.turns))
        earlier = self._section(batch.context, labels, threads, _CONTEXT_CHARACTERS)
        new = self._section(batch.turns, labels, threads, self._longest_turn)
        user = "\n".join(
            [
                self._setting(batch.project, shown),
                *(["<earlier>", *earlier, "</earlier>"] if earlier else []),
                *["<new>", *new, "</new>"],
            ]
        )
        reply = self._ask("update", user, usage)
        ids = {label: turn for turn, label in labels.items()}

        def cite(claim: ModelClaim) -> dict[str, Any]:
            if self._is_small and not claim.turn:  # it was not asked for one
                return {"evidence": quoting(claim, locator=_turn_with(claim.quote, turns))}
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
        reply = self._ask("prose", user, usage)

        def cite(claim: ModelClaim) -> dict[str, Any]:
            # An invented quote is dropped. A real one is stated only once a person's turn has it.
            if not normalise_quote(claim.quote) or normalise_quote(
                claim.quote
            ) not in normalise_quote(text):
                return {}
            unasked = self._is_small and not claim.turn
            basis = Basis.STATED if claim.turn == "person" or unasked else Basis.INFERRED
            return {"evidence": quoting(claim, source=f"account by {author}"), "basis": basis}

        return to_changes(reply, cite, {record.id: record for record in related})

    def _ask(self, task: str, user: str, usage: TokenUsage) -> Claims:
        system = instructions(self._settings, self._ontology, task)
        if not self._is_small:
            return self._model.structured(system, user, Claims, usage)
        reply = self._model.structured(system, user, Claims, usage, asked_as=ShortClaims)
        distinct = {claim.model_dump_json(): claim for claim in reply.claims}  # it repeats itself
        return Claims(claims=[self._with_fitting_status(claim) for claim in distinct.values()])

    def _with_fitting_status(self, claim: ModelClaim) -> ModelClaim:
        """The short schema offers every status to every type. One of another type says nothing."""
        kind = self._ontology.types.get(claim.id.partition(":")[0])
        if kind and claim.status not in kind.statuses:
            return claim.model_copy(update={"status": ""})
        return claim

    def _records(self, related: Sequence[Record]) -> list[str]:
        if self._is_small:
            # It cannot judge extraction's records, and its own replace them.
            judged = [record for record in related if not record.extracted][:_SHORT_RECORDS]
            return [
                f"{r.id.rpartition('/')[2]} [{r.status or ''}] {one_line(r.title)[:_SHORT_TITLE]}"
                for r in judged
            ]
        return [record_as_shown(record, self._zone) for record in related]

    def _setting(self, project: str | None, related: Sequence[Record]) -> str:
        records = self._records(related)
        scope = f"Project: {project}. Its own record is project:{project}. " if project else ""
        shown = _inert("\n".join(records)) or "(none yet)"
        return f"{scope}Times are local, in {self._zone}.\n<records>\n{shown}\n</records>"

    def _section(
        self, turns: Sequence[Turn], labels: Mapping[str, str], threads: list[str], limit: int
    ) -> list[str]:
        lines = []
        for thread, its_turns in groupby(turns, lambda turn: turn.thread):
            said = [self._turn(turn, labels[turn.id], limit) for turn in its_turns]
            opening = f'<conversation number="{threads.index(thread) + 1}">'
            lines += [opening, *said, "</conversation>"] if len(threads) > 1 else said
        return lines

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


def _turn_with(quote: str, turns: Sequence[Turn]) -> str:
    """The latest turn that holds the quote, and a person's if any."""
    holding = [turn for turn in turns if turn.holds(quote)]
    best = max(holding, key=lambda turn: (turn.role == "human", turn.seq), default=None)
    return best.id if best else turns[-1].id  # the reconciler then says that it is not there


def _inert(text: str) -> str:
    """Text cannot open or close the prompt's own sections."""
    return _OUR_TAGS.sub("‹", text)
