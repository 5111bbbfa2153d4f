"""Takes a directive, in any of its three forms, to the reconciler."""

from dataclasses import replace

from grove.core.callers import Caller
from grove.core.changes import Change, Directive, Receipt
from grove.core.errors import InvalidInput, NoModel
from grove.core.ids import RecordId, is_link
from grove.core.projects import DEFAULT_PROJECT
from grove.core.redaction.changes import redacted
from grove.core.values import digest
from grove.graph import Graph
from grove.graph.write import Origin, Submission
from grove.graph.write.targets import mentioned
from grove.llm.budget import TokenUsage
from grove.phases.phase import Context
from grove.phases.update.batches import Batches
from grove.phases.update.interpreter import Interpreter

NO_MODEL = (
    "Prose needs a model, and none is named (GROVE_MODEL__NAME). Send changes instead, such as: "
    '{"changes": [{"op": "put", "id": "task:ship-billing", "title": "Ship billing", '
    '"status": "open"}]}'
)
_RELATED = 25


class Directives:
    def __init__(self, context: Context, batches: Batches, interpreter: Interpreter) -> None:
        self._context = context
        self._batches = batches
        self._interpreter = interpreter

    def direct(
        self, caller: Caller, directive: Directive, origin: Origin = Origin.AGENT
    ) -> Receipt:
        directive = redacted(directive)
        _refuse_malformed_ids(directive.changes or [])
        submission = Submission(
            changes=directive.changes or [],
            caller=caller,
            origin=Origin.LOG if directive.batch else origin,
            project=directive.project,
            author=directive.author or (caller.owner if origin is Origin.PERSON else ""),
            operation_id=directive.operation_id,
            payload=digest(directive.model_dump(mode="json", exclude_unset=True)),
        )
        if directive.text is not None:
            return self._prose(submission, directive.text)
        with self._context.store.write() as tx:
            if directive.batch:
                return self._batches.commit(tx, directive.batch, submission)
            return self._context.reconciler.apply(tx, submission)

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
            graph = Graph(tx, context.ontology, caller.within(project))
            related, now = context.recaller.related(graph, text, _RELATED), tx.now
        author = submission.author or caller.token
        changes = self._interpreter.prose(text, author, project, related, now, TokenUsage())
        with context.store.write() as tx:
            # A person's basis must not go to what the model could not quote from their text.
            unquoted = [index for index, change in enumerate(changes) if not change.evidence]
            held = frozenset(unquoted if submission.origin is Origin.PERSON else ())
            within = replace(
                submission,
                changes=changes,
                held=held,
                project=project,
                caller=caller.within(project),
            )
            return context.reconciler.apply(tx, within)


def _refuse_malformed_ids(changes: list[Change]) -> None:
    for index, change in enumerate(changes):
        try:
            for text in mentioned(change):
                if not is_link(text):
                    RecordId.parse(text)
        except InvalidInput as error:
            raise InvalidInput(f"changes[{index}]: {error}") from None
