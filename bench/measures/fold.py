"""How the fold grows with the number of a record's revisions.

On 1,000 and 10,000 revisions: the least CPU time of five.
"""

import math
import random
import time
import timeit
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from bench.context import Context, Row
from bench.timing import growth
from grove.core.fold import RecordTimeline, record_at
from grove.core.ontology import built_in
from grove.core.revisions import Evidence, Revision
from grove.core.values import Basis

_BEGAN = datetime(2025, 1, 1, tzinfo=UTC)
_NOISE = 1.25  # quadratic growth would be a hundredfold, so this hides none


def measure(context: Context) -> Iterator[Row]:
    few = context.sized(1_000, 100)
    many = few * 10
    bound = many * math.log(many) / (few * math.log(few))
    for name, backdated in (("in order", False), ("backdated at random", True)):
        before, after = (_fold_seconds(_revisions(n, backdated=backdated)) for n in (few, many))
        yield Row(
            measure=f"The fold, from {few:,} to {many:,} revisions, {name}",
            target=f"n log n: {bound:.1f}×, and a quarter more for noise",
            figure=growth(before, after),
            met=after / before <= bound * _NOISE,
        )


def _fold_seconds(revisions: list[Revision]) -> float:
    kind, end = built_in().type("task"), revisions[-1].said_at

    def fold() -> None:
        record_at(RecordTimeline(kind, revisions), end)

    return min(timeit.repeat(fold, number=1, timer=time.process_time))


def _revisions(count: int, *, backdated: bool) -> list[Revision]:
    chance = random.Random(count)
    return [
        Revision(
            subject="atlas/task:busy",
            revision=number,
            op="put",
            fields={"body": f"Step {number}", "status": chance.choice(["open", "blocked", "done"])},
            said_at=_BEGAN + timedelta(hours=number),
            recorded_at=_BEGAN + timedelta(hours=number),
            valid_from=_BEGAN + timedelta(hours=chance.uniform(0, number)) if backdated else None,
            basis=Basis.OBSERVED,
            evidence=[Evidence(source="log", quote=f"step {number} ended")],
        )
        for number in range(1, count + 1)
    ]
