"""Tables as people and spreadsheets save them: with tabs, semicolons or commas, titles and empty rows."""

import csv
import logging
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice

from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import iter_lines

logger = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # line number, cells
TITLE_ROWS = 4
_SAMPLE_LINES = 200
_TEXTS = ("word", "sentence", "text", "item", "phrase", "paraphrase")
_ASIDES = ("id", "note", "notes", "comment", "comments", "remarks")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
EXCEL_HINT = re.compile(r'"?sep=(.)"?')


def separator_of(lines: Sequence[str]) -> str:
    """Text seldom holds a tab, so a tab on half of the lines settles it. Otherwise, the mark that most lines have."""
    lines = [line for line in lines if line.strip()]
    if lines and 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    unquoted = _QUOTED.sub("", "\n".join(lines)).split("\n")
    return max("\t;,", key=lambda mark: sum(mark in line for line in unquoted))


def _tabbed(lines: Iterable[str]) -> Iterator[Row]:
    """Corpora use no quoting, and their sentences often open with a quote.

    So a cell is unquoted only when a spreadsheet has plainly quoted it: its inner quotes are doubled, or every cell
    of the first row is quoted.
    """
    all_quoted = None
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if all_quoted is None and any(cells):
            all_quoted = all(map(_QUOTED.fullmatch, filter(None, cells)))
        quoted = [(all_quoted or '""' in cell) and _QUOTED.fullmatch(cell) for cell in cells]
        yield number, [q[1].replace('""', '"').strip() if q else cell for cell, q in zip(cells, quoted, strict=True)]


def _quoted(lines: Iterable[str], path: StrPath, separator: str) -> Iterator[Row]:
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from (line + "\n" for line in lines)
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    first = 1
    try:
        for cells in reader:
            # The reader asks for a line beyond the last only while it is inside quotes.
            if ended:
                raise csv.Error("the file ends in the middle of a cell")
            yield first, [" ".join(cell.split()) for cell in cells]
            first = reader.line_num + 1
    except csv.Error as error:
        raise InputError(path, f"{error}; is a quote left open?", first) from error


def split_rows(lines: Iterable[str], path: StrPath, *, corpus: bool = False) -> Generator[Row, None, None]:
    """Yield the non-empty rows of a table. A `corpus` with tabs is read without a spreadsheet's rules for quotes."""
    lines = iter(lines)
    top = list(islice(lines, _SAMPLE_LINES))
    if top and (hint := EXCEL_HINT.fullmatch(top[0])):
        separator = hint[1]
        top[0] = ""
    else:
        separator = separator_of(top)
    lines = chain(top, lines)
    rows = _tabbed(lines) if corpus and separator == "\t" else _quoted(lines, path, separator)
    yield from ((number, cells) for number, cells in rows if any(cells))


def iter_rows(path: StrPath) -> Generator[Row, None, None]:
    """The non-empty rows of a corpus or a word list."""
    return split_rows(iter_lines(path), path, corpus=True)


def without_titles(rows: Iterable[Row]) -> Iterator[Row]:
    """Drop the few rows of one cell that stand above a wider table."""
    rows = iter(rows)
    top = list(islice(rows, TITLE_ROWS + 1))
    first = next((position for position, (_, cells) in enumerate(top) if sum(map(bool, cells)) > 1), 0)
    # Without a header below it, a row of one cell may be data that has lost its second.
    return chain(top[first:] if first and _is_header(top[first][1]) else top, rows)


def _is_header(cells: Sequence[str]) -> bool:
    return all(cell[0].isalpha() and cell.lower() not in ("nan", "inf") for cell in cells[1:] if cell)


def numeric_rows(rows: Iterable[Row], path: StrPath, texts: int = 1) -> Iterator[Row]:
    """The rows of a table that has `texts` columns of text and then numbers, without its titles and its header.

    Under a header, the columns of text may stand anywhere, and those of ids and notes are left out.
    """
    order = None
    for position, (number, cells) in enumerate(without_titles(rows)):
        if not position and any(cells[texts:]) and _is_header(cells[texts - 1 :]):
            logger.info("%s: taking line %d for a header", path, number)
            names = [cell.lower() for cell in cells]
            wanted = [column for column, name in enumerate(names) if name not in _ASIDES or len(names) <= texts + 1]
            order = sorted(wanted, key=lambda c: _TEXTS.index(names[c]) if names[c] in _TEXTS else len(_TEXTS))
            continue
        if order:
            cells = [cells[column] if column < len(cells) else "" for column in order] + cells[len(names) :]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells or [""]


def two_columns(
    rows: Iterator[Row], path: StrPath, first: Sequence[str], second: Sequence[str], hint: str
) -> Iterator[tuple[int, str, str]]:
    """The columns that a header calls by one of the names in `first` and in `second`; with no header, the only two."""
    top = list(islice(rows, TITLE_ROWS + 1))
    columns = [0, 1]
    width = 2
    for position, (_, cells) in enumerate(top):
        names = [cell.lower() for cell in cells]
        found = [next((names.index(name) for name in known if name in names), -1) for known in (first, second)]
        if min(found) >= 0:
            columns = found
            width = len(cells)
            top = top[position + 1 :]
            break
        if sum(map(bool, cells)) > 1:  # more than a title, so the data has begun
            break
    for number, cells in chain(top, rows):
        if len(cells) <= max(columns) or any(cells[width:]):
            raise InputError(path, f"expected {width} columns, found {len(cells)}. {hint}", number)
        yield number, cells[columns[0]], cells[columns[1]]
