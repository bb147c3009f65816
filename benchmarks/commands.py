"""Whole commands, start-up included: beside a peer, and beside themselves on a tenth of the input."""

import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import WORK, all_sentences, hundred_best, prose, scorers, text_file
from benchmarks.measure import Row, python
from plainly_core.files.writing import write_lines

_PARSE = """
import spacy, sys
for _ in spacy.load("en_core_web_sm").pipe(open(sys.argv[1], encoding="utf-8").read().splitlines(), batch_size=128):
    pass
"""
_FIRST_RELEASE = "c743b4a"
_SENTENCES = 100
_TENTH = "a tenth of the input"


def start() -> Iterator[Row]:
    ours = python("-m", "plainly", "--help", rounds=10)
    peer = python("-c", "pass", rounds=10)
    yield Row("`plainly --help`", "`python -c pass`", ours, peer)


def _on_lines(command: str, count: int) -> list[object]:
    return ["-m", "plainly", command, "--lines", "-i", text_file(all_sentences()[:count]), "-o", WORK / "output"]


def compress() -> Iterator[Row]:
    ours = python(*_on_lines("compress", 2000))
    peer = python("-c", _PARSE, WORK / "text.2000")
    yield Row("`plainly compress`, 2,000 sentences", "spaCy's parsing alone", ours, peer)
    yield Row("`plainly compress`, 2,000 sentences", _TENTH, ours, python(*_on_lines("compress", 200)))


def _first_release() -> Path:
    """Its code, from this repository's history."""
    folder = WORK / _FIRST_RELEASE
    if not folder.exists():
        archive = WORK / f"{_FIRST_RELEASE}.tar"
        subprocess.run(["git", "archive", "-o", archive, _FIRST_RELEASE], check=True)
        shutil.unpack_archive(archive, folder)
    return folder


def simplify() -> Iterator[Row]:
    for count, rounds in ((1, 2), (_SENTENCES, 1)):
        files = ["-i", text_file(prose()[:count]).resolve(), "-o", WORK.resolve() / "output"]
        ours, peer = (
            python("-m", "plainly", "simplify", "--lines", *files, rounds=rounds, folder=folder)
            for folder in (None, _first_release())
        )
        note = f"{count / ours.seconds:.2f} sentences a second"
        yield Row(f"`plainly simplify`, {count} of the prose sentences", _FIRST_RELEASE, ours, peer, note)


def default() -> Iterator[Row]:
    hundred_best()
    command = ["-m", "rerank", "run", WORK.resolve() / "hundred-best.jsonl", "-o", WORK.resolve() / "output"]
    peer = python(*command, "--guards", "medium", folder=_first_release())
    yield Row("`plainly-rerank run`, 20 100-best lists", f"{_FIRST_RELEASE}, `--guards medium`", python(*command), peer)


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
    options = ["--weights", "fas", "--models", scorers(), "-o", WORK / "output"]
    ours, tenth = (python("-m", "rerank", "run", _unordered(count), *options) for count in (1000, 100))
    yield Row("`plainly-rerank run`, 1,000 unordered 100-best lists", _TENTH, ours, tenth)
