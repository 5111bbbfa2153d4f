"""How far the turns and records have been embedded. What matters most goes first."""

from collections.abc import Iterable
from typing import Literal, Self

from grove.core.ranges import Range, joined, without
from grove.core.values import Value
from grove.store.kinds import StoredKind
from grove.store.segments import Kind

Stage = Literal["records", "people", "outcomes", "rest"]
STAGES: dict[Kind, tuple[Stage, ...]] = {
    "record": ("records",),
    "turn": ("people", "outcomes", "rest"),
}


class Progress(Value):
    """For one model: the keys that each stage has been through, embedding its own entries."""

    done: dict[Stage, list[Range]]

    def waiting(self, stages: Iterable[Stage], keys: Range) -> list[Range]:
        """Those of the keys that any of the stages has yet to go through."""
        return joined(each for s in stages for each in without([keys], self.done.get(s, [])))

    def since(self, earlier: "Progress", kind: Kind) -> list[Range]:
        """The keys that may have gained a vector."""
        return joined(
            keys
            for stage in STAGES[kind]
            for keys in without(self.done.get(stage, []), earlier.done.get(stage, []))
        )

    def through(self, stage: Stage, keys: Range) -> Self:
        done = joined([*self.done.get(stage, []), keys])
        return self.model_copy(update={"done": self.done | {stage: done}})

    def reopened(self, kind: Kind, keys: Iterable[int]) -> Self:
        again = joined(Range(key - 1, key) for key in keys)
        done = {stage: without(self.done.get(stage, []), again) for stage in STAGES[kind]}
        return self.model_copy(update={"done": self.done | done})


NO_PROGRESS = Progress(done={})
PROGRESS = StoredKind("embedding", Progress, exported=False, forget=None)
