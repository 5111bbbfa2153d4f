"""Rule 6: when a better reader makes its own record of the same words, extraction's gives way."""

from collections.abc import Iterator

from grove.core.callers import GROVE, Caller
from grove.core.changes import Put, Receipt, Retract
from grove.core.ids import RecordId, canonical
from grove.core.records import Record
from grove.core.terms import query_terms
from grove.core.turns import normalise_quote
from grove.core.values import Basis, Flag, Standing
from grove.graph import Graph
from grove.graph.lookups import named, records_citing
from grove.graph.write import Reconciler, Submission, WriteOrigin
from grove.phases.extract.excerpt import STEP, Finding, citing_start
from grove.store import Tx

_REASON = "another record says the same, in better words"
_JUDGEMENTS = ("convention", "decision", "pattern", "observation")  # that a sentence may become


def retire_doubles(reconciler: Reconciler, tx: Tx, caller: Caller, receipt: Receipt) -> None:
    """Call it in the transaction that gave the receipt."""
    written = [i.record for i in receipt.items if i.op == "put" and i.revision and i.record]
    if receipt.replayed or not written:
        return
    graph = Graph(tx, reconciler.ontology, tx.merges.within(caller, receipt.project or None))
    doubles = {double.id: double for double in _doubles(graph, written)}
    turns = tx.turns.by_id({e.locator or "" for d in doubles.values() for e in d.evidence})
    retractions = [
        Retract(id=double.id, basis=double.basis, reason=_REASON, evidence=[citing_start(turn)])
        for double in doubles.values()
        if (turn := turns.get(double.evidence[-1].locator or ""))
    ]
    if retractions:
        submission = Submission(
            retractions, GROVE, WriteOrigin.EXTRACTION, author=STEP, turns=turns
        )
        reconciler.apply(tx, submission)


def without_decided(graph: Graph, findings: list[Finding]) -> list[Finding]:
    """The other order: an agent or a model recorded the person's answer before extraction."""
    return [finding for finding in findings if not _is_decided(graph, finding)]


def _is_decided(graph: Graph, finding: Finding) -> bool:
    change = finding.change
    if not isinstance(change, Put) or RecordId.split(change.id or "").type != "decision":
        return False
    citing = records_citing(graph, [item.locator or "" for item in change.evidence])
    return any(
        record.type == "decision" and record.basis is Basis.STATED and _is_better(record)
        for record in citing
    )


def _is_better(record: Record) -> bool:
    return not record.extracted and record.standing is Standing.CURRENT


def _doubles(graph: Graph, written: list[str]) -> Iterator[Record]:
    better = [record for record in graph.records(written).values() if _is_better(record)]
    # An unchecked quote names no turn, but it is the title of a record that was noted verbatim.
    words = {canonical(text) for record in better for text in _wordings(record)}
    titled = [name.record for name in named(graph, words) if name.kind == "title"]
    citing = records_citing(graph, {turn for record in better for turn in _turns(record)})
    for rival in graph.records([*titled, *(record.id for record in citing)]).values():
        stands = rival.extracted and rival.standing is Standing.CURRENT and rival.evidence
        projects = [None, *graph.tx.merges.with_same_readers(rival.project or "")]
        beside = [record for record in better if record.project in projects]
        if stands and any(_says_the_same(record, rival) for record in beside):
            yield rival


def _says_the_same(better: Record, rival: Record) -> bool:
    same_title = canonical(rival.title) in map(canonical, _wordings(better))
    if Flag.NOTED in rival.flags:
        return better.type in _JUDGEMENTS and (same_title or _quotes_most_of(better, rival))
    if better.type != rival.type or better.basis.strength < rival.basis.strength:
        return False
    same_turn = not _turns(better).isdisjoint(_turns(rival))
    return same_turn and (same_title or _makes_the_same_choice(better, rival))


def _makes_the_same_choice(better: Record, rival: Record) -> bool:
    """Quoting an answer is not enough: the record must name what the person chose."""
    chosen = set(query_terms(rival.evidence[-1].quote or ""))
    names_it = not chosen.isdisjoint(query_terms(f"{better.title} {better.body}"))
    return rival.type == "decision" and names_it and _quotes_most_of(better, rival)


def _quotes_most_of(better: Record, rival: Record) -> bool:
    """A long sentence may hold two facts, and a few words of it prove nothing."""
    said = {item.locator: normalise_quote(item.quote or "") for item in rival.evidence}
    for item in better.evidence:
        quote, sentence = normalise_quote(item.quote or ""), said.get(item.locator)
        if not sentence:
            continue
        if sentence in quote or (quote in sentence and 2 * len(quote) >= len(sentence)):
            return True
    return False


def _wordings(record: Record) -> list[str]:
    return [record.title, *(item.quote for item in record.evidence if item.quote)]


def _turns(record: Record) -> set[str]:
    return {item.locator for item in record.evidence if item.checked and item.locator}
