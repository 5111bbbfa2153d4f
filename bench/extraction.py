"""What extraction costs, and what the digest saves: python -m bench.extraction FOLDER...

Each folder holds one history of logs. Embeddings are off, and the store is SQLite.
"""

import argparse
import time
from pathlib import Path

from bench.sandbox import sandbox
from bench.tables import machine, table
from grove.client.connection import Connection
from grove.client.local import LocalTransport
from grove.core.settings import load_settings
from grove.core.token_sizes import CHARACTERS_PER_TOKEN
from grove.features.memory import Memory
from grove.server.mcp.arguments import GetPending
from grove.server.mcp.toolbox import Toolbox

_HEADER = ("History", "Turns", "Capture", "Extraction", "Digests", "Their tokens")


def measure(logs: Path) -> tuple[object, ...]:
    with sandbox():
        settings = load_settings(watch=[logs], embedding={"model": "none"}, log_level="error")
        with Memory(settings) as memory:
            started = time.process_time()
            turns = memory.scanner.scan()
            captured = time.process_time()
            memory.extraction.catch_up()
            capture, extraction = captured - started, time.process_time() - captured
            digests = _digests(memory)
    tokens = round(sum(map(len, digests)) / CHARACTERS_PER_TOKEN)
    cost = f"{extraction:.1f} s ({extraction / capture:.2f}×)"
    return logs.name, f"{turns:,}", f"{capture:.1f} s", cost, len(digests), f"{tokens:,}"


def _digests(memory: Memory) -> list[str]:
    """All that an agent is given, if it answers each batch with no changes."""
    connection = Connection(memory.settings, print, LocalTransport(memory))
    tools, digests = Toolbox(connection, in_folder=False), []
    while (text := tools.pending(GetPending())).startswith("batch: "):
        digests.append(text)
        tools.remember({"batch": text.split()[1], "changes": []})
    return digests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    rows = [measure(folder.resolve()) for folder in parser.parse_args().folders]
    print(table(_HEADER, rows), machine(), sep="\n\n")


if __name__ == "__main__":
    main()
