"""Numbered stand-ins for names and numbers, such as `PERSON@1`, and the file that restores them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from plainly_core.english.tokens import moses_tokenize
from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import iter_raw_lines, parse_object
from plainly_core.files.writing import write_lines
from plainly_core.storage import Format

PLACEHOLDER = re.compile(r"(?:PERSON|LOCATION|ORGANIZATION|MISC|NUMBER)@\d+")
_FORMAT = Format("plainly-entities", 1)

Span = tuple[int, int, str]  # start, end, kind


def hide(text: str, spans: Iterable[Span]) -> tuple[str, dict[str, str]]:
    """Replace spans with placeholders, and return the table from placeholder to text.

    Of overlapping spans the earlier in `spans` wins. Text that already looks like a placeholder is hidden too,
    so that `restore` is an exact inverse.
    """
    taken: list[Span] = [(match.start(), match.end(), "MISC") for match in PLACEHOLDER.finditer(text)]
    for start, end, kind in spans:
        # A digit or "@" next to a placeholder would read as part of it.
        touches = re.search(r"[\w@]", text[max(start - 1, 0) : start] + text[end : end + 1])
        if not touches and start < end and all(end <= left or right <= start for left, right, _ in taken):
            taken.append((start, end, kind))
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    parts = []
    position = 0
    for start, end, kind in sorted(taken):
        entity = text[start:end]
        if entity not in names:
            counts[kind] += 1
            names[entity] = f"{kind}@{counts[kind]}"
        parts += [text[position:start], names[entity]]
        position = end
    return "".join(parts) + text[position:], {name: entity for entity, name in names.items()}


def hide_known(text: str, table: Mapping[str, str]) -> str:
    """Hide a source's entities wherever its target repeats them."""
    if not table:
        return text
    names = {entity: name for name, entity in table.items()}
    alternatives = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = rf"(?<![\w@])(?<!\d[.,])(?:{alternatives})(?![\w@]|[.,]\d)"
    return re.sub(pattern, lambda match: names[match[0]], text)


def restore(text: str, table: Mapping[str, str]) -> str | None:
    """Put the entities back. None if the text has a placeholder that its source did not."""
    if any(name not in table for name in PLACEHOLDER.findall(text)):
        return None
    return PLACEHOLDER.sub(lambda match: table[match[0]], text)


def tokenize(text: str) -> str:
    """Moses tokens, with each placeholder as one token."""
    return re.sub(r"\b(PERSON|LOCATION|ORGANIZATION|MISC|NUMBER) @ (\d+)\.?", _rejoin, moses_tokenize(text))


def _rejoin(match: re.Match[str]) -> str:
    return f"{match[1]}@{match[2]}" + (" ." if match[0].endswith(".") else "")


def write_tables(path: StrPath, tables: Iterable[Mapping[str, str]]) -> None:
    rows = ({**_FORMAT.header(), "entities": table} for table in tables)
    write_lines(path, (json.dumps(row, ensure_ascii=False) for row in rows))


def iter_tables(path: StrPath) -> Iterator[dict[str, str]]:
    """Read one table a line. Each line carries the version, so the file can be cut like the text beside it."""
    for number, line in enumerate(iter_raw_lines(path), 1):
        row = parse_object(line, path, number)
        _FORMAT.check(row, path, number)
        table = row.get("entities")
        if not isinstance(table, dict) or not all(isinstance(entity, str) for entity in table.values()):
            raise InputError(path, '"entities" must map each placeholder to a string', number)
        yield table
