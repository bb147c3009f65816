"""Whole commands, start-up included: beside a peer, and beside themselves on a tenth of the input."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import WORK, all_sentences, hundred_best, scorers, text_file
from benchmarks.measure import Row, python
from plainly_core.files.textio import write_lines

_PARSE = """
import spacy, sys
for _ in spacy.load("en_core_web_sm").pipe(open(sys.argv[1], encoding="utf-8").read().splitlines(), batch_size=128):
    pass
"""
_TENTH = "a tenth of the input"


def start() -> Iterator[Row]:
    ours, peer = python("-m", "plainly", "--help", rounds=10), python("-c", "pass", rounds=10)
    yield Row("`plainly --help`", "`python -c pass`", ours, peer)


def _on_lines(command: str, count: int) -> list[object]:
    return ["-m", "plainly", command, "--lines", "-i", text_file(all_sentences()[:count]), "-o", WORK / "output"]


def compress() -> Iterator[Row]:
    ours, peer = python(*_on_lines("compress", 2000)), python("-c", _PARSE, WORK / "text.2000")
    yield Row("`plainly compress`, 2,000 sentences", "spaCy's parsing alone", ours, peer)
    yield Row("`plainly compress`, 2,000 sentences", _TENTH, ours, python(*_on_lines("compress", 200)))


def simplify() -> Iterator[Row]:
    ours, tenth = python(*_on_lines("simplify", 150)), python(*_on_lines("simplify", 15))
    yield Row("`plainly simplify`, 150 sentences", _TENTH, ours, tenth, f"{150 / ours.seconds:.2f} sentences a second")


def _unordered(count: int) -> Path:
    """The 100-best lists over and over, as fairseq prints them."""
    records = hundred_best()

    def rows() -> Iterator[str]:
        for number in random.Random(1).sample(range(count), count):
            record = records[number % len(records)]
            yield f"S-{number}\t{record.source}"
            yield from (f"{kind}-{number}\t{c.score}\t{c.text}" for c in record.candidates for kind in "HD")

    write_lines(path := WORK / f"unordered.{count}", rows())
    return path


def stream() -> Iterator[Row]:
    options = ["--models", scorers(), "-o", WORK / "output"]
    ours, tenth = (python("-m", "rerank", "run", _unordered(count), *options) for count in (1000, 100))
    yield Row("`plainly-rerank run`, 1,000 unordered 100-best lists", _TENTH, ours, tenth)
