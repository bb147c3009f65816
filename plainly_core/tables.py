"""Tables of text as people and spreadsheets save them."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from plainly_core.errors import InputError
from plainly_core.textio import StrPath

Row = tuple[int, list[str]]  # line number, cells
_TITLE_ROWS = 4


def iter_sheet(lines: Iterable[str], path: StrPath) -> Iterator[Row]:
    """Yield the non-empty rows of a quoted table. Its first line with a tab, semicolon or comma shows the separator."""
    rows = [line + "\n" for line in lines]
    separator = next((mark for line in rows for mark in "\t;," if mark in line), ",")
    reader = csv.reader(rows, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield reader.line_num, [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        raise InputError(path, f"{error}; is a quote left open?", reader.line_num) from error


def two_columns(
    rows: Iterator[Row], path: StrPath, first: Sequence[str], second: Sequence[str], hint: str
) -> Iterator[tuple[int, str, str]]:
    """The columns that a header calls by one of the names in `first` and in `second`; with no header, the only two."""
    top = list(islice(rows, _TITLE_ROWS + 1))
    columns, width = [0, 1], 2
    for position, (_, cells) in enumerate(top):
        names = [cell.lower() for cell in cells]
        found = [next((names.index(name) for name in known if name in names), -1) for known in (first, second)]
        if min(found) >= 0:
            columns, width, top = found, len(cells), top[position + 1 :]
            break
        if sum(map(bool, cells)) > 1:  # more than a title, so the data has begun
            break
    for number, cells in chain(top, rows):
        if len(cells) < width or any(cells[width:]):
            raise InputError(path, f"expected {width} columns, found {len(cells)}. {hint}", number)
        yield number, cells[columns[0]], cells[columns[1]]
