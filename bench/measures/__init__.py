"""Each module here has `measure(context)`, which yields rows of the table."""

# The largest come last, so that what they leave in a Neo4j's indexes slows no other.
NAMES = (
    "recall",
    "storing",
    "capture",
    "meaning",
    "fold",
    "model_use",
    "backfill",
    "idle",
    "records",
    "turns",
    "big_log",
)
BESIDE_MEM0 = frozenset({"recall", "storing"})
STORELESS = frozenset({"fold"})
