"""Has the files under some paths read one by one, with a progress bar."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from grove.cli.common import CommandSession, warn
from grove.cli.progress import progress
from grove.core.schemas.deliveries import Ingested

Step = Callable[[Path, bool], Iterator[Ingested]]


def ingesting(grove: CommandSession, options: dict[str, Any]) -> Step:
    def step(path: Path, named: bool) -> Iterator[Ingested]:
        request = {"path": str(path), "named": named, **options}
        while True:
            yield (done := grove.call("POST", "/v1/ingest", Ingested, request, seconds=None))
            if done.finished:
                return

    return step


def read_all(roots: list[Path], step: Step, *, documents: bool) -> dict[str, Any]:
    from grove.capture.documents import is_document
    from grove.capture.files import find_files
    from grove.capture.logs import is_candidate

    def wanted(path: Path) -> bool:
        # Beside a log, `tool-results` holds side files and not the user's documents.
        document = documents and is_document(path) and "tool-results" not in path.parts
        return document or is_candidate(path)

    unlisted: list[OSError] = []
    sizes = {
        path: path.stat().st_size
        for path in find_files(roots, wanted, unlisted.append)
        if path.exists()
    }
    errors = [{"source": error.filename, "error": error.strerror} for error in unlisted]
    totals: Counter[str] = Counter()
    with progress("Reading", sum(sizes.values())) as show:
        for path, size in sizes.items():
            done = Ingested()
            for done in step(path, path in roots):
                totals.update(turns=done.turns, tokens=done.tokens, broken_lines=done.broken_lines)
                errors += [{"source": str(path), "error": done.error}] if done.error else []
                show(totals["bytes"] + min(done.offset, size))
            if 0 < done.offset < size and not done.error:
                warn(f"grove: {path}: its last line is unfinished, and is read once it is whole.")
            totals["bytes"] += size
    for error in errors:
        warn(f"grove: {error['source']}: {error['error']}")
    counts = {name: totals[name] for name in ("turns", "tokens", "broken_lines")}
    return {"files": len(sizes), **counts, "errors": errors}
