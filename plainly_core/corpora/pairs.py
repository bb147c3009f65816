"""Reading complex-simple sentence pairs from the layouts that corpora come in."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

from plainly_core.english.tokens import untokenize
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.tables import TITLE_ROWS, iter_rows, two_columns
from plainly_core.files.textio import read_aligned

SPLITS = ("train", "valid", "test")
NEWSELA_HARDEST = 4
_SOURCE_COLUMNS = ("complex", "source", "original", "src")
_TARGET_COLUMNS = ("simple", "target", "simplified", "dst", "tgt")


@dataclass(frozen=True)
class Pair:
    source: str
    target: str | None
    levels: tuple[int, int] | None = None  # of source and target, 0 being easiest, where the corpus says


def _pair(source: str, target: str, levels: tuple[int, int] | None = None) -> Pair:
    return Pair(untokenize(source.strip()), untokenize(target.strip()), levels)


def read_line_aligned(source: StrPath, target: StrPath) -> list[Pair]:
    return [_pair(*lines) for lines in zip(*read_aligned([source, target]), strict=True)]


def read_tsv(path: StrPath) -> Iterator[Pair]:
    """Two columns, complex then simple; or any columns under a header that names those two."""
    hint = 'Give complex<TAB>simple rows, a header with "complex" and "simple" columns, or two line-aligned files'
    for _, source, target in two_columns(iter_rows(path), path, _SOURCE_COLUMNS, _TARGET_COLUMNS, hint):
        yield _pair(source, target)


def read_wikilarge(folder: StrPath) -> dict[str, list[Pair]]:
    """WikiLarge or WikiSmall as Zhang and Lapata distribute them. The `.ori.` files keep their entities."""
    splits = {}
    for split in SPLITS:
        found = sorted(Path(folder).glob(f"*.ori.{split}.src"))
        if found:
            splits[split] = read_line_aligned(found[0], found[0].with_suffix(".dst"))
    if "train" not in splits:
        raise InputError(folder, "no *.ori.train.src here; a folder must be laid out like WikiLarge")
    return splits


def read_newsela(path: StrPath) -> dict[str, list[Pair]]:
    """Newsela's aligned sentences, without pairs from adjacent levels (section 4.1).

    The last 30 articles are for testing and the 30 before them for validation, as in Zhang and Lapata 2017;
    a file with fewer than 300 articles gives a tenth to each.
    """
    articles: dict[int, list[Pair]] = {}
    for number, cells in dropwhile(lambda row: not re.fullmatch(r"(?i)DOC\d+", row[1][0]), iter_rows(path)):  # titles
        key = _newsela_key(cells)
        if key is None or len(cells) < 5 or any(cells[5:]):
            raise InputError(path, "expected DOC1<TAB>V0<TAB>V2<TAB>complex<TAB>simple", number)
        article, source_version, target_version = key
        pairs = articles.setdefault(article, [])
        if target_version - source_version > 1:
            pairs.append(_pair(cells[3], cells[4], (newsela_level(source_version), newsela_level(target_version))))
    ordered = [articles[article] for article in sorted(articles)]
    held = min(30, len(ordered) // 10)
    train = len(ordered) - 2 * held
    valid = len(ordered) - held
    parts = (ordered[:train], ordered[train:valid], ordered[valid:])
    return {split: [pair for pairs in part for pair in pairs] for split, part in zip(SPLITS, parts, strict=True)}


def newsela_level(version: int) -> int:
    """Newsela counts from the hardest text, and the paper from the easiest. The rare version 5 joins version 4."""
    return max(0, NEWSELA_HARDEST - version)


def _newsela_key(cells: Sequence[str]) -> tuple[int, int, int] | None:
    match = re.fullmatch(r"DOC(\d+) V(\d) V(\d)", " ".join(cells[:3]).upper())
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


def read_corpus(paths: Sequence[StrPath]) -> dict[str, list[Pair]]:
    """Read a corpus in any known layout. Only WikiLarge and Newsela have splits other than "train"."""
    if len(paths) == 2:
        return {"train": read_line_aligned(*paths)}
    if len(paths) != 1:
        raise PlainlyError("give one corpus (TSV, Newsela or a WikiLarge folder) or two line-aligned files")
    if Path(paths[0]).is_dir():
        return read_wikilarge(paths[0])
    if Path(paths[0]).is_file():  # a pipe cannot be read twice
        with closing(iter_rows(paths[0])) as rows:
            if any(_newsela_key(cells) for _, cells in islice(rows, TITLE_ROWS + 1)):
                return read_newsela(paths[0])
    return {"train": list(read_tsv(paths[0]))}
