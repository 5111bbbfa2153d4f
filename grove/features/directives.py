"""Takes a directive, in any of its three forms, to the reconciler."""

from collections.abc import Sequence
from dataclasses import replace

from grove.core.callers import Caller
from grove.core.changes import Change, Directive, Receipt
from grove.core.errors import InvalidInput, NoModel
from grove.core.ids import RecordId, is_link
from grove.core.projects import DEFAULT_PROJECT
from grove.core.redaction.changes import redacted
from grove.core.short_ids import is_short_id
from grove.core.values import digest
from grove.features.verbatim import as_written
from grove.graph import Graph
from grove.graph.names import Names
from grove.graph.write import Submission, WriteOrigin
from grove.graph.write.targets import mentioned
from grove.llm.budget import TokenUsage
from grove.phases.extract.doubles import retire_doubles
from grove.phases.phase import Context
from grove.phases.update.batches import Batches
from grove.phases.update.interpreter import Interpreter
from grove.store import Tx

NO_MODEL = (
    "Prose needs a model, and none is named (GROVE_MODEL__NAME). Send changes instead, such as: "
    '{"changes": [{"op": "put", "id": "task:ship-billing", "title": "Ship billing", '
    '"status": "open"}]}'
)
_RELATED = 25


class Directives:
    """Carries out what an agent or a person explicitly asks to have written."""

    def __init__(self, context: Context, batches: Batches, interpreter: Interpreter) -> None:
        self._context = context
        self._batches = batches
        self._interpreter = interpreter

    def direct(
        self, caller: Caller, directive: Directive, origin: WriteOrigin = WriteOrigin.AGENT
    ) -> Receipt:
        directive = redacted(directive)
        _refuse_malformed_ids(directive.changes or [])
        submission = Submission(
            changes=directive.changes or [],
            caller=caller,
            origin=WriteOrigin.LOG if directive.batch else origin,
            project=directive.project,
            author=directive.author or (caller.owner if origin is WriteOrigin.PERSON else ""),
            operation_id=directive.operation_id,
            payload=digest(directive.model_dump(mode="json", exclude_unset=True)),
        )
        if directive.text is not None:
            if self._context.model.name or not directive.verbatim:
                return self._prose(submission, directive.text)
            author = submission.author or caller.token
            put = as_written(directive.text, author, by_person=origin is WriteOrigin.PERSON)
            submission = replace(submission, changes=[put])
        with self._context.store.write() as tx:
            graph = Graph(tx, self._context.ontology, caller)
            submission = replace(submission, changes=_with_full_ids(graph, submission.changes))
            if directive.batch:
                return self._batches.commit(tx, directive.batch, submission)
            return self._apply(tx, submission)

    def _apply(self, tx: Tx, submission: Submission) -> Receipt:
        receipt = self._context.reconciler.apply(tx, submission)
        retire_doubles(self._context.reconciler, tx, submission.caller, receipt)
        return receipt

    def _prose(self, submission: Submission, text: str) -> Receipt:
        context, caller = self._context, submission.caller
        with context.store.read() as tx:
            if first := context.reconciler.replay(
                tx, caller, submission.operation_id, submission.payload
            ):
                return first
        if not context.model.name:
            raise NoModel(NO_MODEL)
        with context.store.write() as tx:
            named = context.reconciler.project_for(tx, caller, submission.project)
            project = named or context.reconciler.project_for(tx, caller, DEFAULT_PROJECT)
        with context.store.read() as tx:
            graph = Graph(tx, context.ontology, tx.merges.within(caller, project))
            related, now = context.recaller.related(graph, text, _RELATED), tx.now
        author = submission.author or caller.token
        changes = self._interpreter.prose(text, author, project, related, now, TokenUsage())
        with context.store.write() as tx:
            # A person's basis must not go to what the model could not quote from their text.
            unquoted = [index for index, change in enumerate(changes) if not change.evidence]
            held = frozenset(unquoted if submission.origin is WriteOrigin.PERSON else ())
            within = replace(
                submission,
                changes=changes,
                held=held,
                project=project,
                caller=tx.merges.within(caller, project),
            )
            return self._apply(tx, within)


def _with_full_ids(graph: Graph, changes: Sequence[Change]) -> list[Change]:
    """A short id that stands for no one record stays, and its change is declined."""
    names, expanded = Names(graph.tx, graph.ontology, graph.caller), []
    for change in changes:
        full = {}
        for field in ("id", "from_", "to", "by"):
            text = getattr(change, field, None) or ""
            if is_short_id(text) and len(found := names.by_short_id(text)) == 1:
                full[field] = found[0]
        expanded.append(change.model_copy(update=full) if full else change)
    return expanded


def _refuse_malformed_ids(changes: list[Change]) -> None:
    for index, change in enumerate(changes):
        try:
            for text in mentioned(change):
                if not (is_link(text) or is_short_id(text)):
                    RecordId.parse(text)
        except InvalidInput as error:
            raise InvalidInput(f"changes[{index}]: {error}") from None
