"""Works out what a claim is about, and whether it overturns something that was decided."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from grove.core.ids import RecordId, is_link
from grove.core.ontology import RecordType
from grove.core.revisions import Revision, flatten
from grove.core.speech import Matter, Wording
from grove.core.terms import query_terms
from grove.core.values import Basis, Outcome
from grove.graph.timelines import Timelines

_LONGEST_DETAIL = 4_000  # characters; the start of a body says what it is about


def altered_record(timelines: Timelines, claim: Revision) -> str | None:
    """The record whose state the claim sets, if any."""
    if not is_link(claim.subject):
        return None if claim.op == "verify" else claim.subject
    end = timelines.ontology.verb(claim.fields["verb"]).replaces
    return claim.fields[end] if end else None


def matter_of(timelines: Timelines, claim: Revision) -> Matter:
    """Looks only at what came before the claim, so a quote that is found late fares the same."""
    record = altered_record(timelines, claim)
    ends = [claim.fields[end] for end in ("from", "to") if is_link(claim.subject)]
    if record is None:
        wording = Wording()
        for named in ends or [claim.subject]:
            wording |= _standing(timelines, named, claim)
        return Matter(wording)
    kind = timelines.timeline(record).kind
    decided = _decided_fields(timelines, record, claim) if kind.protected else None
    reserved = claim.fields.get("status") in kind.needs_person
    matter = Matter(_standing(timelines, record, claim), protected=kind.protected or reserved)
    if claim.op == "put":
        if decided is not None and _rewords_extraction(timelines, record, claim):
            decided = None
        return _of_put(matter, kind, flatten(claim.fields), decided)
    if claim.op == "link":
        [successor] = set(ends) - {record}
        claimed = _standing(timelines, successor, claim)
        return replace(matter, claimed=claimed, replaces=decided is not None)
    if decided is None:
        return matter
    withdraws = claim.op == "retract" and not ends
    return replace(matter, ends=withdraws, rewrites=not withdraws)


def _of_put(
    matter: Matter, kind: RecordType, fields: dict[str, Any], decided: dict[str, Any] | None
) -> Matter:
    status = fields.get("status")
    inactive = kind.protected and status is not None and status not in kind.active
    matter = replace(matter, claimed=_wording([fields]))
    if decided is None:
        return replace(matter, rejects=inactive and status not in kind.prospective)
    changed = {name for name, value in fields.items() if decided.get(name) != value}
    # Anybody may add an alias, an attribute or a check. Only a change to what stood counts.
    guarded = {"title", "body", "status", "valid_to", *decided} - {"aliases", "verify"}
    overturned = changed & guarded
    stops = inactive and "status" in overturned
    expires = "valid_to" in overturned and fields["valid_to"] is not None
    if stops or expires:
        return replace(matter, ends=True)
    news = {name: fields[name] for name in overturned}
    return replace(matter, claimed=_wording([news]), rewrites=True) if news else matter


def _rewords_extraction(timelines: Timelines, record: str, claim: Revision) -> bool:
    """A reader of the same turn may find better words, if they still name what was chosen."""
    puts = [put for put in _earlier_puts(timelines, record, claim) if put.said_at <= claim.said_at]
    if not all(put.extracted for put in puts) or puts[-1].said_at != claim.said_at:
        return False
    status = puts[-1].fields.get("status")
    wording = f"{claim.fields.get('title', '')} {claim.fields.get('body', '')}"
    chosen = query_terms(puts[-1].evidence[-1].quote or "") if puts[-1].evidence else []
    keeps_the_choice = not set(chosen).isdisjoint(query_terms(wording))
    return keeps_the_choice and claim.fields.get("status", status) == status


def _decided_fields(timelines: Timelines, record: str, claim: Revision) -> dict[str, Any] | None:
    """The record's fields as earlier writes left them. None if no person stands behind it."""
    puts = _earlier_puts(timelines, record, claim)
    puts = [r for r in puts if r.receipt != claim.receipt and r.said_at <= claim.said_at]
    kind = timelines.timeline(record).kind
    confirmed = {r.target for r in timelines.revisions(record) if r.op == "confirm"}

    def may_be_a_persons(put: Revision) -> bool:
        if put.basis is Basis.STATED or put.revision in confirmed:
            return True
        awaits_its_log = any(item.quote and not item.checked for item in put.evidence)
        return awaits_its_log and put.fields.get("status") in kind.needs_person

    if not any(map(may_be_a_persons, puts)):
        return None
    return {name: value for put in puts for name, value in flatten(put.fields).items()}


def _standing(timelines: Timelines, record: str, claim: Revision) -> Wording:
    puts = _earlier_puts(timelines, record, claim)
    # The person's own earlier words count, since they may be in another language than the title.
    quote = _first_quote(put for put in puts if put.receipt != claim.receipt)
    base = Wording(labels=(RecordId.split(record).key,), details=(quote,) if quote else ())
    return base | _wording(flatten(put.fields) for put in puts)


def _first_quote(puts: Iterable[Revision]) -> str | None:
    """Passes over an agent's question that a person's reply answered."""
    for put in puts:
        for item in put.evidence:
            if item.quote and not item.answered_in:
                return item.quote[:_LONGEST_DETAIL]
    return None


def _earlier_puts(timelines: Timelines, record: str, claim: Revision) -> list[Revision]:
    """Without disputed ones, or a guess could teach the record the words of any quote."""
    timeline = timelines.timeline(record)
    puts = []
    for revision in timeline.revisions:
        is_earlier = (revision.recorded_at, revision.position) < (claim.recorded_at, claim.position)
        if revision.op != "put" or not is_earlier or revision.revision in timeline.withdrawn:
            continue
        outcome, _ = timeline.outcome(revision.revision)
        if outcome is not Outcome.DISPUTED:
            puts.append(revision)
    accepted = [put for put in puts if put.revision not in timeline.rejected]
    return sorted(accepted or puts, key=lambda put: put.said_at)


def _wording(claims: Iterable[dict[str, Any]]) -> Wording:
    fields = {name: value for claim in claims for name, value in claim.items()}
    details = [fields.get("body", "")]
    for name, value in fields.items():
        if name.startswith("attributes.") and value is not None:
            details.append(f"{name.removeprefix('attributes.')} {value}")
    clipped = tuple(detail[:_LONGEST_DETAIL] for detail in details if detail)
    return Wording(fields.get("title", ""), tuple(fields.get("aliases", ())), clipped)
