"""CSV and TSV. Only the chosen columns change; rows, separators and quoting stay."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from plainly.documents.lines import split_lines
from plainly.documents.passage import LineStarts, Passage, Piece
from plainly_core.english.changes import Change, Changes, splice
from plainly_core.errors import InputError, StrPath
from plainly_core.files.tables import EXCEL_HINT, TITLE_ROWS, separator_of

_FORMULA = re.compile(r"\s*[=+@-]")
_SAMPLE_LINES = 200


class ColumnsNeeded(InputError):
    def __init__(self, path: StrPath, cause: str, names: Sequence[str]) -> None:
        super().__init__(path, f"{cause}. Its columns are {', '.join(map(repr, names))}; name one with --column")
        self.names = list(names)


class _Cell(NamedTuple):
    value: str
    start: int  # of the value, inside any quotes
    end: int
    quoted: bool


def _cells(source: str, position: int, values: Sequence[str]) -> Iterator[_Cell]:
    """Where the values that `csv` read from a row stand in it."""
    for value in values:
        while source.startswith(" ", position):
            position += 1
        quoted = source.startswith('"', position)
        length = len(value) + value.count('"') if quoted else len(value)
        yield _Cell(value, position + quoted, position + quoted + length, quoted)
        position += length + 2 * quoted + 1


def _rows(source: str, path: StrPath) -> tuple[str, list[list[_Cell]]]:
    """The separator, and the rows that are not empty."""
    lines = split_lines(source.removeprefix("\ufeff"))
    starts = list(accumulate(map(len, lines), initial=int(source.startswith("\ufeff"))))
    hint = EXCEL_HINT.fullmatch(lines[0].strip()) if lines else None
    separator = hint[1] if hint else separator_of([line.rstrip("\r\n") for line in lines[:_SAMPLE_LINES]])
    if not hint and not any(separator in line for line in lines[:1] + lines[-1:]):
        separator = "\t" if str(path).lower().endswith(".tsv") else ","
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    first = 0
    try:
        for values in reader:
            if any(values) and not (hint and first == 0):
                rows.append(list(_cells(source, starts[first], values)))
            first = reader.line_num
    except csv.Error as error:
        raise InputError(path, f"{error}; is a quote left open, or not doubled?", first + 1) from error
    return separator, rows


def _chosen(rows: Sequence[list[_Cell]], columns: Sequence[str], path: StrPath) -> Iterator[_Cell]:
    """Under the first row that has all the names. Without one, numbers count the columns from 1."""
    top = [[cell.value.strip() for cell in row] for row in rows[: TITLE_ROWS + 1]]
    wanted = {name.strip().casefold() for name in columns}
    headers = (number for number, row in enumerate(top) if wanted and wanted <= set(map(str.casefold, row)))
    if (header := next(headers, None)) is not None:
        indices = {index for index, name in enumerate(top[header]) if name.casefold() in wanted}
        rows = rows[header + 1 :]
    elif wanted and all(name.isdecimal() and 0 < int(name) <= max(map(len, top), default=0) for name in wanted):
        indices = {int(name) - 1 for name in wanted}
    else:
        names = max(top, key=lambda row: sum(map(bool, row)), default=[])
        missing = sorted(wanted - set(map(str.casefold, names)))
        cause = f"this table has no column {missing[0]!r}" if missing else "this is a table"
        raise ColumnsNeeded(path, cause, list(filter(None, names)))
    return (cell for row in rows for index, cell in enumerate(row) if index in indices)


def _passages(source: str, cell: _Cell) -> list[Passage]:
    """One for each line of the cell."""
    passages = []
    for line in re.compile(r"[^\r\n]+").finditer(source, cell.start, cell.end):
        parts = re.compile(r'""|[^"]+' if cell.quoted else ".+").finditer(source, *line.span())
        pieces = (Piece('"' if cell.quoted and part[0] == '""' else part[0], *part.span()) for part in parts)
        passages.append(Passage(tuple(pieces), "kept" if cell.value.startswith("=") else "paragraph"))
    return passages


class CsvDocument:
    format = "csv"

    def __init__(self, source: str, path: StrPath, encoding: str, columns: Sequence[str]) -> None:
        self.encoding = encoding
        self._source = source
        self.position = LineStarts(source).position
        self._separator, rows = _rows(source, path)
        self._cells = [(cell, _passages(source, cell)) for cell in _chosen(rows, columns, path)]

    def passages(self) -> Iterator[Passage]:
        return (passage for _, passages in self._cells for passage in passages)

    def _rewritten(self, cell: _Cell, changes: Iterable[Change]) -> Change:
        moved = ((start - cell.start, end - cell.start, after) for start, end, after in changes)
        text = splice(self._source[cell.start : cell.end], moved)
        if _FORMULA.match(text) and not _FORMULA.match(cell.value):
            text = "'" + text  # a spreadsheet then takes it for text
        needs_quotes = (
            self._separator in text or text.lstrip().startswith('"') or text.count('"') > cell.value.count('"')
        )
        if needs_quotes and not cell.quoted:
            text = '"' + text.replace('"', '""') + '"'
        return Change(cell.start, cell.end, text)

    def write(self, changes: Iterable[Changes]) -> Iterator[str]:
        changes = iter(changes)
        rewritten = []
        for cell, passages in self._cells:
            escape = (lambda text: text.replace('"', '""')) if cell.quoted else str
            pairs = zip(passages, islice(changes, len(passages)), strict=True)
            if found := [change for passage, own in pairs for change in passage.in_document(own, escape)]:
                rewritten.append(self._rewritten(cell, found))
        yield splice(self._source, rewritten)
