"""Finds the table in a sheet's rows, and writes it as passages and as Parquet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, tzinfo
from decimal import Decimal
from io import BytesIO
from statistics import median_high
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from grove.capture.documents import columns, passages
from grove.capture.documents.converters import MOST_CELLS, TOO_MANY_CELLS, Row
from grove.capture.documents.passages import PASSAGE_CHARACTERS, Passage, Refusal
from grove.capture.documents.table_files import table_name
from grove.capture.readers.identity import digest
from grove.capture.reading import BrokenLine
from grove.core.redaction.secret_rules import REDACTED
from grove.core.redaction.text import PrivateSpans, redact, without_echo

_ROWS_SAMPLED = 200
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d-01)?")
_SECRET_COLUMN = re.compile(
    r"(?:^|[ _-])(?:pass(?:word|wd|phrase)|pwd|secret|(?:api|access|secret|private)[ _-]?key"
    r"|(?:api|access|auth|refresh)[ _-]?token)$",
    re.IGNORECASE,
)

_TextRow = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Table:
    """The rows of one sheet under their column names."""

    sheet: str
    notes: list[_TextRow]  # titles above the header and remarks below the last row
    row_numbers: list[int]
    columns: dict[str, list[Any]]
    doubts: list[BrokenLine]

    def passages(self) -> Iterator[Passage]:
        for number, cells in self.notes:
            note = redact(" ".join(filter(None, cells)))
            yield from passages.of_text(note, self._locator(number, number), number)
        for rows in self._row_groups():
            first, last = rows[0][0], rows[-1][0]
            text = "\n".join(line for _, line in rows)
            yield from passages.of_text(text, self._locator(first, last), first)

    def file_name(self, conversation: str) -> str:
        return table_name(conversation, self.sheet, digest(*self.columns.items()))

    def as_parquet(self, conversation: str) -> bytes:
        metadata = {"grove.conversation": conversation, "grove.sheet": self.sheet}
        arrays = {name: _array(values) for name, values in self.columns.items()}
        content = BytesIO()
        pq.write_table(pa.table(arrays, metadata=metadata), content)
        return content.getvalue()

    def _locator(self, first: int, last: int) -> str:
        return f"{self.sheet} {passages.span('row', first, last)}".strip()

    def _row_groups(self) -> Iterator[list[tuple[int, str]]]:
        group: list[tuple[int, str]] = []
        size = 0
        for number, *values in zip(self.row_numbers, *self.columns.values(), strict=True):
            cells = zip(self.columns, values, strict=True)
            line = "; ".join(f"{name}: {_written(v)}" for name, v in cells if v is not None)
            if group and size + len(line) > PASSAGE_CHARACTERS:
                yield group
                group, size = [], 0
            group.append((number, line))
            size += len(line) + 1
        if group:
            yield group


def table_of(sheet: str, raw_rows: list[Row], zone: tzinfo, usual_marks: str) -> Table:
    notes, header, rows = _parts(list(_text_rows(raw_rows)))
    width = max((len(cells) for _, cells in rows), default=0)
    if width * len(rows) > MOST_CELLS:
        raise Refusal(TOO_MANY_CELLS)
    sample = (cell for _, cells in rows[:_ROWS_SAMPLED] for cell in cells)
    marks = columns.decimal_marks_in(sample) or usual_marks
    table = Table(redact(sheet), notes, [number for number, _ in rows], {}, [])
    for index in range(max(width, len(header))):
        title, cells = _cell(header, index), [_cell(cells, index) for _, cells in rows]
        if title or any(cells):
            name = _unused(redact(" ".join(title.split())) or f"column_{index + 1}", table)
            column = columns.typed(_redacted(name, cells), zone, marks)
            table.columns[name] = column.values
            if column.doubt:
                cause = f"Column {index + 1} was kept as text, because {column.doubt}."
                table.doubts.append(BrokenLine(rows[0][0], cause))
    return table


def _text_rows(rows: list[Row]) -> Iterator[_TextRow]:
    """The rows that hold anything. A `<private>` span may run from one cell to a later one."""
    spans = PrivateSpans()
    for number, values in rows:
        cells = [without_echo(spans.public_part(_written(value))).strip() for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _parts(rows: list[_TextRow]) -> tuple[list[_TextRow], list[str], list[_TextRow]]:
    """The notes, the header and the data. A title or a remark is narrower than the table."""
    if len(rows) < 2:
        return rows, [], []
    sample = [cells for _, cells in rows[:_ROWS_SAMPLED]]
    wide = [cells for cells in sample if _filled(cells) > 1]
    usual = median_high(map(_filled, wide)) if wide else 1
    top = next(index for index, cells in enumerate(sample) if _spans_table(cells, usual, wide))
    end = _end_of_data(rows, top) if usual > 1 else len(rows)
    notes, header = rows[:top] + rows[end:], rows[top][1]
    values = [cell for cell in header if columns.is_value(cell) and not _YEAR.fullmatch(cell)]
    if values or end == top + 1:
        return notes, [], rows[top:end]
    data = [row for row in rows[top + 1 : end] if row[1] != header]
    if len(data) > 1 and _holds_units(data[0][1], data[1][1]):
        notes.append(data.pop(0))
    return notes, header, data


def _end_of_data(rows: list[_TextRow], top: int) -> int:
    """Remarks and a row of totals are no data: a sum over the table would count it twice."""
    end = len(rows)
    while end > top + 2 and len(rows[end - 1][1]) == 1:
        end -= 1
    if end < len(rows) and rows[end][0] == rows[end - 1][0] + 1:
        end = len(rows)  # With no empty row before them they are rows with one cell filled.
    return end - 1 if end > top + 3 and _TOTAL.fullmatch(rows[end - 1][1][0]) else end


def _holds_units(cells: list[str], below: list[str]) -> bool:
    """Whether a row has nothing but words, each above a number or a date."""
    words = [(cell, _cell(below, index)) for index, cell in enumerate(cells) if cell]
    return len(words) < len(below) and all(
        columns.is_value(under) and not columns.is_value(cell) for cell, under in words
    )


def _spans_table(cells: list[str], usual: int, wide: list[list[str]]) -> bool:
    """Whether a row is as full as most. A header may leave the name of one column empty."""
    if _filled(cells) >= usual:
        return True
    return _filled(cells) == usual - 1 and not cells[0] and len(cells) == len(wide[-1])


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _cell(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def _unused(name: str, table: Table) -> str:
    return f"{name}_{len(table.columns) + 1}" if name in table.columns else name


def _redacted(name: str, cells: list[str]) -> list[str]:
    if _SECRET_COLUMN.search(name):
        return [cell and REDACTED for cell in cells]
    cleaned = {cell: cell if cell.isdecimal() else redact(cell) for cell in set(cells)}
    return [cleaned[cell] for cell in cells]


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        value = Decimal(f"{value:.15g}")
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)


def _array(values: list[Any]) -> Any:
    present = [value for value in values if value is not None]
    if not present:
        return pa.array(values, pa.string())
    if not isinstance(present[0], Decimal):
        return pa.array(values)
    whole = all(value.as_tuple().exponent == 0 and abs(value) < 2**63 for value in present)
    number = int if whole else float
    return pa.array([None if value is None else number(value) for value in values])
