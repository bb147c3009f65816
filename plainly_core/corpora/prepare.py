"""Turning sentence pairs into the files that a translation toolkit trains on (section 4.1)."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from plainly_core.corpora.entities import find_entities
from plainly_core.corpora.pairs import Pair
from plainly_core.corpora.subwords import learn_codes, load_segmenter
from plainly_core.errors import PlainlyError, StrPath
from plainly_core.files.writing import write_lines
from plainly_core.method import placeholders

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Example:
    """A pair, and its two sides as tokens with placeholders."""

    pair: Pair
    source: str
    target: str
    entities: dict[str, str]


def _examples(pairs: Sequence[Pair], spacy_model: str | None) -> list[_Example]:
    spans = find_entities((pair.source for pair in pairs), spacy_model) if spacy_model else [[] for _ in pairs]
    examples = []
    for pair, found in zip(pairs, spans, strict=True):
        source, table = placeholders.hide(pair.source, found)
        target = placeholders.hide_known(pair.target or "", table)
        examples.append(_Example(pair, placeholders.tokenize(source), placeholders.tokenize(target), table))
    return examples


def prepare(
    splits: Mapping[str, Sequence[Pair]],
    folder: Path,
    *,
    spacy_model: str | None,
    max_length: int,
    merges: int = 0,
    codes: StrPath | None = None,
    similar: float | None = None,
) -> None:
    """Write each split's files; docs/data.md lists them. Only training pairs are ever left out."""
    segment = load_segmenter(codes) if codes else str
    prepared = {split: _examples(pairs, spacy_model) for split, pairs in splits.items()}
    if "train" in prepared:
        short = [e for e in prepared["train"] if max(len(e.source.split()), len(e.target.split())) <= max_length]
        if not short:
            raise PlainlyError("no training pair is left; check the corpus, --filter and --max-length")
        logger.info("left out %d training pairs of over %d tokens", len(prepared["train"]) - len(short), max_length)
        prepared["train"] = short
        if merges:
            learn_codes((side for e in short for side in (e.source, e.target)), merges, folder / "subwords.codes")
            segment = load_segmenter(folder / "subwords.codes")
        write_lines(folder / "train.words", (e.target for e in short))
        if similar is not None:
            prepared["similar"] = [e for e in short if len(e.pair.target or "") >= similar * len(e.pair.source)]
    for split, examples in prepared.items():
        write_lines(folder / f"{split}.complex", (segment(e.source) for e in examples))
        write_lines(folder / f"{split}.source", (e.pair.source for e in examples))
        placeholders.write_tables(folder / f"{split}.entities", (e.entities for e in examples))
        if all(e.pair.target is not None for e in examples):
            write_lines(folder / f"{split}.simple", (segment(e.target) for e in examples))
            write_lines(folder / f"{split}.reference", (e.pair.target or "" for e in examples))
        rated = dict.fromkeys(
            f"{sentence}\t{level}"
            for e in examples
            if e.pair.levels
            for sentence, level in zip((e.pair.source, e.pair.target), e.pair.levels, strict=True)
        )
        if rated:
            write_lines(folder / f"{split}.levels", rated)
        logger.info("%s: %d lines", folder / f"{split}.complex", len(examples))
