"""`python -m bench.histories.daemon WEIGHTS serve …` is `grove` with other weights."""

import sys
from pathlib import Path

from grove.__main__ import main
from grove.recall.statements import scorer

if __name__ == "__main__":
    scorer.WEIGHTS_FILE = Path(sys.argv.pop(1))
    main()
