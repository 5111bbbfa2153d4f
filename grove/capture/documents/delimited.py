"""The rows of a CSV or TSV file, whatever separates its cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress

from grove.capture.documents.converters import MOST_CELLS, TOO_MANY_CELLS, Row
from grove.capture.documents.passages import Refusal

# On a tie the first wins. Commas come last, since they also occur inside numbers and prose.
_SEPARATORS = "\t;|,"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 2**16


def rows_of(text: str) -> tuple[list[Row], str]:
    """The rows, and the decimal marks that usually go with their separator."""
    if text.startswith("```"):  # copied from a chat or a Markdown page
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if stated := _SEPARATOR_LINE.match(text):
        separator, text = stated[1], text[stated.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text[:_SAMPLE_CHARACTERS], each))
    if text.count(separator) + text.count("\n") > MOST_CELLS:
        raise Refusal(TOO_MANY_CELLS)
    return list(enumerate(_split(text, separator), 1)), ".," if separator == ";" else "."


def _split(text: str, separator: str) -> list[list[str]]:
    # An empty last row shows that no quotation mark is still open.
    rows = list(csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True))
    if rows[-1]:
        raise Refusal(f"a quotation mark in row {len(rows)} is never closed. Close or remove it")
    return rows


def _regularity(sample: str, separator: str) -> int:
    """How many rows share the commonest number of cells, if that is more than one."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)
