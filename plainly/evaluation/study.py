"""A rating study: the blind sheet that raters fill, and the key that says whose output each row is."""

import csv
import hashlib
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import IO

from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import parse_object, read_lines
from plainly_core.storage import Format

SCALES = {"kriz": ("fluency", "adequacy", "simplicity"), "bingel": ("readability", "informativeness")}
_FORMAT = Format("plainly-rating-key", 1)


@dataclass(frozen=True)
class Item:
    """A row of the sheet. Systems with the same output share one, so that they cannot differ by chance."""

    line: int
    source: str
    text: str
    systems: Sequence[str]


@dataclass(frozen=True)
class Study:
    scales: Sequence[str]
    systems: Sequence[str]
    items: Mapping[str, Item]  # by the id on the sheet

    def dump_key(self) -> str:
        return json.dumps({**_FORMAT.header(), **asdict(self)}, ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def load(cls, path: StrPath) -> "Study":
        key = parse_object("\n".join(read_lines(path)), path)
        _FORMAT.check(key, path)
        try:
            items = {name: Item(**fields) for name, fields in key["items"].items()}
            study = cls(key["scales"], key["systems"], items)
            texts = [*study.scales, *study.systems, *(item.text for item in items.values())]
            known = all(int(item.line) and set(item.systems) <= set(study.systems) for item in items.values())
            if not (known and study.scales and all(isinstance(text, str) for text in texts)):
                raise ValueError
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise InputError(path, "this key is damaged; make it again with the same files and --seed") from error
        return study


def design(
    sources: Sequence[str], systems: Mapping[str, Sequence[str]], scales: Sequence[str], sample: int | None, seed: int
) -> Study:
    shuffler = random.Random(seed)
    rows = [row for row, source in enumerate(sources) if source.strip()]
    items = []
    for row in shuffler.sample(rows, min(sample or len(rows), len(rows))):
        texts = {name: " ".join(outputs[row].split()) for name, outputs in systems.items()}
        for text in dict.fromkeys(texts.values()):
            authors = [name for name in texts if texts[name] == text]
            items.append(Item(row + 1, " ".join(sources[row].split()), text, authors))
    shuffler.shuffle(items)
    # The digest ties a sheet to its key. The letter stops a spreadsheet from reading an id as a number or a date.
    digest = hashlib.sha256(repr((scales, items)).encode()).hexdigest()[:5]
    return Study(scales, list(systems), {f"r{digest}-{number}": item for number, item in enumerate(items, 1)})


def _as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas."""
    return "'" + cell if cell.startswith(tuple("=+-@＝＋－＠")) else cell


def write_sheet(study: Study, output: IO[str]) -> None:
    # Without the byte-order mark Excel garbles accents. Quoting keeps a semicolon from starting a new cell.
    output.write("\ufeff")
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(["id", "original", "rewrite", *study.scales])
    for name, item in study.items.items():
        writer.writerow([name, _as_text(item.source), _as_text(item.text), *[""] * len(study.scales)])
