"""Compression ratio, Flesch Reading Ease and Dale-Chall, with significance (Table 2 of Bingel and Søgaard)."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from plainly_core.english.lexicon import syllables
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words
from plainly_core.errors import require
from plainly_core.files.textio import read_lines
from plainly_core.metrics.significance import paired_t_test

_ENDINGS = ("s", "'s", "es", "d", "ed", "ing")


@cache
def _familiar_words() -> frozenset[str]:
    """Dale and Chall's list, as textstat ships it. Importing textstat itself would load NLTK."""
    found = find_spec("textstat") or require("textstat", extra="tree").__spec__
    assert found and found.origin
    return frozenset(read_lines(Path(found.origin).parent / "resources" / "en" / "easy_words.txt"))


def _words_a_sentence(text: str) -> float:
    return len(words(text)) / len(split_sentences(text))


def flesch(text: str) -> float:
    """Higher is easier."""
    return 206.835 - 1.015 * _words_a_sentence(text) - 84.6 * fmean(map(syllables, words(text)))


def dale_chall(text: str) -> float:
    """Lower is easier. Regular inflections of a familiar word are familiar."""
    known = _familiar_words()
    hard = 100 * fmean(known.isdisjoint([word, *map(word.removesuffix, _ENDINGS)]) for word in words(text.lower()))
    return 0.1579 * hard + 0.0496 * _words_a_sentence(text) + (3.6365 if hard > 5 else 0.0)


def readability(sources: Sequence[str], outputs: Sequence[str]) -> dict[str, float]:
    """Means over the lines with words on both sides, each with the p of a paired t-test against the source."""
    pairs = [
        (source, output) for source, output in zip(sources, outputs, strict=True) if words(source) and words(output)
    ]
    if not pairs:
        return {}
    columns = {
        "compression_ratio": [(1.0, len(words(output)) / len(words(source))) for source, output in pairs],
        "flesch": [(flesch(source), flesch(output)) for source, output in pairs],
        "dale_chall": [(dale_chall(source), dale_chall(output)) for source, output in pairs],
    }
    row: dict[str, float] = {}
    for name, values in columns.items():
        before, after = zip(*values, strict=True)
        row |= {name: fmean(after), f"{name}_p": paired_t_test(before, after)}
    return row
