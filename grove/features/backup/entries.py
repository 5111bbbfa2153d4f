"""Adds the export's small documents. In a store in use, the store's own version stays."""

from grove.core.projects import Project
from grove.core.schemas.tokens import Token
from grove.features.backup.items import ExportContents, ExportEntry
from grove.features.backup.tally import Tally, histories_differ
from grove.features.backup.tombstone_filter import TombstoneFilter
from grove.features.tokens import TOKENS
from grove.graph.write.promotion import UNCONFIRMED
from grove.local.places import FOLDER_SCHEME
from grove.phases.consolidate.progress import PROGRESS, Checkpoint, progress
from grove.phases.extract.extraction import CURSOR
from grove.store import Tx
from grove.store.tombstones import TOMBSTONES
from grove.store.transaction import FAILURES, PROJECTS, THREADS


class EntryMerge:
    """`graves` is None for an empty store."""

    def __init__(self, tx: Tx, forgotten: TombstoneFilter | None, tally: Tally) -> None:
        self._tx = tx
        self._forgotten = forgotten
        self._tally = tally
        self._projects = tx.projects.items()
        self._tokens = TOKENS.on(tx.session).items()

    def run(self, contents: ExportContents) -> None:
        session, tally = self._tx.session, self._tally
        for shelf, entries in contents.shelves():
            if self._forgotten and shelf in (TOMBSTONES.kind, THREADS.kind):
                continue  # merged already
            keys = [entry.key for entry in entries]
            held = {row["key"] for row in session.run("entries_by_key", kind=shelf, keys=keys)}
            taken = [e for entry in entries if (e := self._taken(entry, entry.key in held))]
            session.run_each("put_entry", [entry.row() for entry in taken])
            added = sum(entry.key not in held for entry in taken)
            tally.added.update(entries=added)
            tally.present.update(entries=len(held))
            tally.left_out.update(entries=len(entries) - len(held) - added)

    def _taken(self, entry: ExportEntry, held: bool) -> ExportEntry | None:
        """What is to be stored under the entry's key, if anything."""
        if entry.shelf == TOKENS.kind:
            return (
                entry if self._takes_token(entry.key, Token.model_validate(entry.value)) else None
            )
        if entry.shelf == PROJECTS.kind:
            project = self._project(Project.model_validate(entry.value))
            if project is None:
                return None
            return entry.model_copy(update={"value": project.model_dump(mode="json")})
        if self._forgotten is None:
            return entry
        if entry.shelf == PROGRESS.kind:
            return self._earlier_progress(entry)
        # A failure that this store lacks has been closed here, or was never its own.
        # Extraction's cursor counts the other store's turns.
        if (
            held
            or entry.shelf in (FAILURES.kind, CURSOR.kind)
            or self._forgotten.has_phrase([*entry.value.values()])
        ):
            return None
        return entry if entry.shelf != UNCONFIRMED.kind or self._still_waits(entry) else None

    def _earlier_progress(self, entry: ExportEntry) -> ExportEntry | None:
        """Consolidation goes back to where either side had got to, so that it misses neither."""
        if not self._tally.times:
            return None
        ours, theirs = dict(progress(self._tx)), dict(Checkpoint.model_validate(entry.value))
        marks = {name: at and theirs[name] and min(at, theirs[name]) for name, at in ours.items()}
        return entry.model_copy(update={"value": Checkpoint(**marks).model_dump(mode="json")})

    def _takes_token(self, key: str, token: Token) -> bool:
        """A restore never lets more people into a store in use. It does pass on a revocation."""
        if ours := self._tokens.get(key):
            return token.revoked_at is not None and ours.revoked_at is None
        return self._forgotten is None and all(t.name != token.name for t in self._tokens.values())

    def _project(self, theirs: Project) -> Project | None:
        slug, tally = theirs.slug, self._tally
        ours = self._projects.get(slug)
        if ours is None and slug in tally.projects_skipped and slug not in tally.living:
            return None
        if ours and _are_two_repositories(ours, theirs):
            fix = "If they are one, give it the export's remote first; see `grove projects add`."
            raise histories_differ(f"the project {slug!r}, which names two repositories", fix)
        claimed = {locator for known in self._projects.values() for locator in known.locators}
        new = [locator for locator in theirs.locators if locator not in claimed]
        return theirs.model_copy(update={"locators": [*(ours.locators if ours else []), *new]})

    def _still_waits(self, entry: ExportEntry) -> bool:
        """The claim may have been forgotten here, or have had its quote found."""
        claim = UNCONFIRMED.model.model_validate(entry.value)
        revisions = self._tx.revisions.of([claim.subject])[claim.subject]
        confirmed = any(r.op == "confirm" and r.target == claim.revision for r in revisions)
        return not confirmed and any(r.revision == claim.revision for r in revisions)


def _are_two_repositories(ours: Project, theirs: Project) -> bool:
    remotes = [
        {locator for locator in project.locators if not locator.startswith(FOLDER_SCHEME)}
        for project in (ours, theirs)
    ]
    return all(remotes) and remotes[0].isdisjoint(remotes[1])
