"""`python -m bench.statements HISTORIES [MORE_LOGS...]` writes the scorer's weights."""

import argparse
from pathlib import Path

from bench.sandbox import sandbox
from bench.statements.training import Trainer
from grove.recall.statements.scorer import WEIGHTS_FILE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, help="NAME.tar.xz and NAME.json for each history")
    parser.add_argument("more_logs", type=Path, nargs="*", help="logs that labels.json describes")
    arguments = parser.parse_args()
    with sandbox() as scratch:
        trainer = Trainer(arguments.histories, arguments.more_logs, scratch)
    WEIGHTS_FILE.write_text(trainer.train().model_dump_json(indent=1) + "\n")
    print(f"Wrote {WEIGHTS_FILE.name} from these sentences: {trainer.counts()}")


if __name__ == "__main__":
    main()
