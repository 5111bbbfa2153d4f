"""Runs the measure that is named, on the context in standard input, and prints its rows as JSON."""

import sys
from importlib import import_module

from bench.context import Context, Row
from bench.driver import Unmeasurable


def main(name: str) -> None:
    context = Context.model_validate_json(sys.stdin.read())
    try:
        for row in import_module(f"bench.measures.{name}").measure(context):
            print(row.model_dump_json(), flush=True)
    except Unmeasurable as error:
        print(Row(measure=name, figure=f"Not measured. {error}").model_dump_json())


if __name__ == "__main__":
    main(sys.argv[1])
