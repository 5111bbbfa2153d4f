"""The graph as one caller sees it, at one valid time and one known time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from datetime import datetime
from functools import cached_property
from itertools import chain

from grove.core.callers import Caller
from grove.core.fold.merging import SAME_AS
from grove.core.ids import SHARED, RecordId
from grove.core.ontology import Ontology
from grove.core.records import Dispute, Link, Record
from grove.core.values import Flag, Standing
from grove.graph.lineage import lineage_flags
from grove.graph.timelines import Timelines
from grove.store import Tx

FEW_LINKS = 50  # of one verb in one direction


class Graph:
    """The records and links that one caller may see, at one valid time and one known time.

    Outside this package, read through it and `lookups`: the tables of `tx` filter nothing.

    It lives for one transaction and remembers what it fetched; ask for many ids at once.
    Projections answer for the present, and the fold for any other time.
    """

    def __init__(
        self,
        tx: Tx,
        ontology: Ontology,
        caller: Caller,
        valid_at: datetime | None = None,
        known_at: datetime | None = None,
        project: str | None = None,
    ) -> None:
        self.project = project  # the one that the request named, for short ids
        self.tx = tx
        self.ontology = ontology
        self.caller = caller
        self.known_at = known_at
        self.is_present = valid_at is None and known_at is None
        self.timelines = Timelines(tx, ontology, known_at)
        self._valid_at = valid_at
        self._records: dict[str, Record | None] = {}
        self._links: dict[str, list[Link]] = {}
        self._most_links: int | None = None
        self._cut: set[str] = set()  # the records of which `_links` holds only some

    def abridged(self, most: int = FEW_LINKS) -> "Graph":
        """The same graph, in which a record has only its latest links of each verb and direction.

        So a hub costs no more than any other record. Lineage stays whole, and links from decisions
        and conventions are counted apart from the rest.
        """
        graph = copy(self)
        graph._links, graph._cut, graph._most_links = {}, set(), most
        return graph

    def has_more_links(self, record: str) -> bool:
        """Whether an abridged graph has left out some of the links that it was asked for."""
        return bool(self._cut) and not self._cut.isdisjoint(self._with_merged(record))

    @cached_property
    def valid_at(self) -> datetime:
        """With only a known time, what was then held to be true then."""
        return self._valid_at or min(self.known_at or self.tx.now, self.tx.now)

    def ids(self, type: str | None = None, after: str = "", limit: int = 2**31 - 1) -> list[str]:
        """Every visible id, in order, including those that do not exist at these times."""
        scopes = self.caller.scopes
        found: list[str] = []
        while len(found) < limit and (
            page := self.tx.projections.record_ids(scopes, type, after, limit)
        ):
            found += filter(self.caller.sees_record, page)
            after = page[-1]
        return found[:limit]

    def records(self, ids: Iterable[str]) -> dict[str, Record]:
        """Those that exist at these times, in the order asked, without links or lineage flags."""
        wanted = [record for record in ids if self.caller.sees_record(record)]
        self._load_records({record for record in wanted if record not in self._records})
        return {record: state for record in wanted if (state := self._records[record])}

    def changed_by_time(self) -> list[Record]:
        """Those whose projection is behind, because a date that they name has come."""
        return list(self.records(self.tx.projections.due_for_refresh(self.valid_at)).values())

    def links(self, ids: Iterable[str], *, proposed: bool = False) -> dict[str, list[Link]]:
        """The links that hold at the valid time, by each record that they touch.

        The survivor of a merge has its duplicates' links too.
        """
        wanted = list(ids)
        self._load_links({record for record in wanted if record not in self._links})
        return {
            record: [
                link
                for link in self._with_duplicates(record)
                if proposed or link.standing is not Standing.PROPOSED
            ]
            for record in wanted
        }

    def lineage(self, ids: Collection[str], *, downstream: bool) -> dict[str, list[Link]]:
        """The links to what each record rests on, or to what rests on it."""
        verbs = self.ontology.verbs.items()
        outgoing, incoming = (
            [name for name, verb in verbs if verb.rests == end]
            for end in (("to", "from") if downstream else ("from", "to"))
        )
        # A walk passes through hubs, and most of a hub's links have nothing to do with lineage.
        read = self._links.keys() - self._cut
        unread = {record for record in ids if record not in read and not self.known_at}
        links = []
        if unread:
            links = self.tx.projections.links_by_direction(unread, outgoing, [*incoming, SAME_AS])
        links = self._shown(links)
        unread -= {link.to for link in links if link.verb == SAME_AS}
        rest = set(ids) - unread
        whole = self._unabridged if any(map(self.has_more_links, self.links(rest))) else self
        links += chain.from_iterable(whole.links(rest).values())
        found: dict[str, dict[str, Link]] = {record: {} for record in ids}
        for link in sorted(links, key=_link_order):
            end = link.from_ if link.verb in outgoing else link.to if link.verb in incoming else ""
            if end in found and link.standing is not Standing.PROPOSED:
                found[end][link.id] = link
        return {record: list(own.values()) for record, own in found.items()}

    def detailed(self, ids: Iterable[str]) -> dict[str, Record]:
        """Whole records: with their links, and flagged if what they rest on has fallen."""
        records = self.records(ids)
        links = self.links(records)
        flags = lineage_flags(self, records)
        return {
            key: record.model_copy(
                update={
                    "links": links[key],
                    "more_links": self.has_more_links(key),
                    "flags": [*record.flags, *flags[key], *self._due(record)],
                }
            )
            for key, record in records.items()
        }

    def survivor(self, record: str) -> str:
        """The record that this one was merged into, or itself."""
        seen = {record}
        while (state := self.records([record]).get(record)) and Flag.MERGED in state.flags:
            if state.replaced_by is None or state.replaced_by in seen:
                break
            seen.add(record := state.replaced_by)
        return record

    @cached_property
    def _unabridged(self) -> "Graph":
        return Graph(self.tx, self.ontology, self.caller, self.valid_at, self.known_at)

    def _due(self, record: Record) -> list[str]:
        due = record.verify and record.verify.due
        return [Flag.VERIFICATION_DUE] if due and due <= self.valid_at else []

    def _load_records(self, ids: set[str]) -> None:
        if self.is_present:
            self._records.update(dict.fromkeys(ids))
            stale = set()
            for present in self.tx.projections.records(ids):
                if present.fresh_at(self.valid_at):
                    self._records[present.id] = self._censored(present.record)
                else:
                    stale.add(present.id)
            ids = stale
        self.timelines.load(ids)
        for record in ids:
            self._records[record] = self._censored(self.timelines.record(record, self.valid_at))

    def _load_links(self, ids: set[str]) -> None:
        if not ids:
            return
        most = self._most_links
        # What was known at another time comes from the fold, which has no index.
        hubs = self.tx.projections.hubs(ids, most) if most and not self.known_at else set()
        others = ids - hubs
        self._links.update({record: [] for record in others})
        for link in self._shown(self._stretches(others)):
            for end in others & {link.from_, link.to}:
                self._links[end].append(link)
        for hub in hubs:
            self._links[hub] = self._latest_links(hub, most or 0)

    def _latest_links(self, hub: str, most: int) -> list[Link]:
        verbs, scopes, limit = list(self.ontology.verbs), self.caller.scopes, most + 1
        while True:
            found = self.tx.projections.latest_links(hub, verbs, scopes, self.valid_at, limit)
            sizes = Counter(_kind_of(link, hub) for link in found)
            alike = defaultdict(list)
            for link in sorted(self._shown(found), key=lambda link: link.valid_from, reverse=True):
                alike[_kind_of(link, hub)].append(link)
            # Others' private links must neither take the place of the caller's, nor count as more.
            if all(sizes[kind] < limit or len(alike.get(kind, ())) > most for kind in sizes):
                break
            limit *= 4
        if any(len(links) > most for links in alike.values()):
            self._cut.add(hub)
        return sorted((link for links in alike.values() for link in links[:most]), key=_link_order)

    def _shown(self, links: Iterable[Link]) -> list[Link]:
        return list(map(self._censored_link, filter(self._shows, sorted(links, key=_link_order))))

    def _with_merged(self, record: str) -> list[str]:
        """The record, and the duplicates that were merged into it. Its links must be loaded."""
        merged = [record]
        for survivor in merged:
            links = self._links[survivor]
            duplicates = {link.from_ for link in links if _merges_into(link, survivor)}
            self._load_links(duplicates - self._links.keys())
            merged += sorted(duplicates.difference(merged))
        return merged

    def _with_duplicates(self, record: str) -> list[Link]:
        own, merged = self._links[record], self._with_merged(record)
        if len(merged) == 1:
            return own
        found = {_link_order(link): link for link in own}
        for duplicate in merged[1:]:
            for link in self._links[duplicate]:
                replaces = self.ontology.verb(link.verb).replaces
                end = "from" if link.from_ == duplicate else "to"
                if replaces != end and link.other(duplicate) not in merged:
                    moved = link.model_copy(update={"from_" if end == "from" else "to": record})
                    found.setdefault(_link_order(moved), moved)
        return sorted(found.values(), key=_link_order)

    def _stretches(self, ids: Collection[str]) -> list[Link]:
        if self.known_at is None:
            return self.tx.projections.links(ids)
        slots = self.tx.revisions.slots_touching(ids)
        self.timelines.load(slots)
        return [link for slot in slots for link in self.timelines.slot(slot).links()]

    def _shows(self, link: Link) -> bool:
        return link.holds_at(self.valid_at) and self.sees_link(link)

    def sees_link(self, link: Link) -> bool:
        return self.caller.sees_record(link.from_) and self.caller.sees_record(link.to)

    def _censored_link(self, link: Link) -> Link:
        if self.caller.sees_project(link.project):
            return link
        return link.model_copy(update={"reason": None, "project": SHARED})

    def _sees_dispute(self, dispute: Dispute) -> bool:
        successor = dispute.fields.get("by")
        names_a_hidden_record = successor is not None and not self.caller.sees_record(successor)
        return self.caller.sees_project(dispute.project) and not names_a_hidden_record

    def _censored(self, record: Record | None) -> Record | None:
        """A shared record's fields are everyone's. What a project said of it is not."""
        caller = self.caller
        if record is None:
            return None
        if caller.projects is None and not (record.replaced_by or record.disputes):
            return record
        update: dict[str, object] = {
            "evidence": [item for item in record.evidence if caller.sees_project(item.project)],
            "disputes": list(filter(self._sees_dispute, record.disputes)),
        }
        if not caller.sees_project(record.reason_project):
            update |= {"reason": None, "reason_project": SHARED}
        if record.replaced_by and not caller.sees_record(record.replaced_by):
            update |= {"replaced_by": None, "reason": None}  # the reason tells of the successor
        return record.model_copy(update=update)


def _merges_into(link: Link, record: str) -> bool:
    return link.verb == SAME_AS and link.to == record and link.standing is not Standing.PROPOSED


def _link_order(link: Link) -> tuple[str, str, str]:
    return link.verb, link.from_, link.to


def _kind_of(link: Link, hub: str) -> tuple[str, bool, bool]:
    """Its verb, its direction, and whether a decision or a convention leads to the hub by it."""
    leads_in = link.to == hub
    is_from_a_ruling = RecordId.split(link.from_).type in ("decision", "convention")
    return link.verb, leads_in, leads_in and is_from_a_ruling
