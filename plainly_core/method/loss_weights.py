"""The weights of the complexity-weighted loss (Algorithm 2), and the file that they come from."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plainly_core.english.lexicon import is_content_word
from plainly_core.english.tokens import group_pieces
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files.tables import numeric_rows, split_rows
from plainly_core.files.textio import iter_lines, parse_number
from plainly_core.files.writing import write_lines
from plainly_core.storage import Format

HARDEST = 4.0
_FORMAT = Format("plainly-weights", 1)


def content_words(sentences: Iterable[Sequence[str]]) -> list[str]:
    """The content words of a corpus as they are spelled there, the commonest first, without names.

    A capitalised word is a name unless the corpus has it in lower case more often than capitalised in mid-sentence.
    """
    anywhere: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for sentence in sentences:
        anywhere.update(sentence)
        inside.update(token for before, token in pairwise(sentence) if before not in '.!?"')
    return [
        word
        for word, _ in anywhere.most_common()
        if is_content_word(word) and (word == word.lower() or anywhere[word.lower()] > inside[word])
    ]


def write_complexities(path: StrPath, complexities: Mapping[str, float]) -> None:
    rows = [f"{word}\t{complexity:.3f}" for word, complexity in complexities.items()]
    write_lines(path, [_FORMAT.comment(), *rows])


def read_complexities(path: StrPath) -> dict[str, float]:
    """Read a weights file. One without a version line is version 1."""
    complexities: dict[str, float] = {}
    rows = split_rows(_FORMAT.without_comments(iter_lines(path), path), path, corpus=True)
    for number, cells in numeric_rows(rows, path):
        fields = " ".join(cells).split()  # spaces may stand for the tab
        if len(fields) != 2:
            raise InputError(path, "expected word<TAB>complexity", number)
        complexity = parse_number(fields[1], path, number, small=True)
        if not 0 <= complexity <= HARDEST:
            raise InputError(path, f"complexity runs from 0 (easy) to 4 (hard), not {fields[1]}", number)
        if complexities.setdefault(fields[0], complexity) != complexity:
            raise InputError(path, f"{fields[0]!r} is listed twice, with different values", number)
    return complexities


def is_numbered(vocabulary: Sequence[str]) -> bool:
    """fairseq writes each of GPT-2's pieces as its number."""
    return 2 * sum(map(str.isdecimal, vocabulary)) > len(vocabulary)


def has_subwords(vocabulary: Sequence[str]) -> bool:
    return is_numbered(vocabulary) or any(s.endswith("@@") or s.startswith(("▁", "Ġ")) for s in vocabulary)


def as_sentencepiece(symbol: str) -> str:
    """GPT-2 marks the start of a word as SentencePiece does, with other signs."""
    return symbol.replace("Ġ", "▁").replace("Ċ", "▁")


def vocabulary_log_weights(vocabulary: Sequence[str], complexities: Mapping[str, float], alpha: float) -> np.ndarray:
    """Algorithm 2, lines 3 to 9, as logarithms to add to the logits. The softmax does the normalising."""
    if has_subwords(vocabulary):
        raise PlainlyError(
            "--complexity-mode paper weighs a vocabulary of whole words, and this one has subwords. "
            "Use --complexity-mode token, or prepare the data without subwords"
        )
    levels = np.array([complexities.get(symbol, HARDEST) for symbol in vocabulary])
    return (alpha * np.log(HARDEST + 1 - levels)).astype(np.float32)


@dataclass(frozen=True)
class TokenWeights:
    """The weight of each reference token: (5 - complexity) ** alpha for content words, rescaled; otherwise 1."""

    by_word: Mapping[str, float]
    sentencepiece: bool = False

    @classmethod
    def fit(
        cls,
        complexities: Mapping[str, float],
        alpha: float,
        targets: Iterable[Sequence[str]],
        *,
        sentencepiece: bool = False,
    ) -> "TokenWeights":
        """Rescale so that the content tokens of the training targets, given as pieces, average 1."""
        counts: Counter[str] = Counter()
        for pieces in targets:
            for word, size in group_pieces(pieces, sentencepiece=sentencepiece):
                counts[word] += size
        # Dividing by 5 changes nothing after the rescaling, and keeps a large alpha from overflowing.
        raw = {word: (1 - level / (HARDEST + 1)) ** alpha for word, level in complexities.items()}
        total = sum(weight * counts[word] for word, weight in raw.items())
        if not total:
            raise PlainlyError(
                "no word of the weights file occurs in the training targets. Write it with `plainly weights` "
                "from the same targets, as whole words"
            )
        scale = sum(counts[word] for word in raw) / total
        return cls({word: weight * scale for word, weight in raw.items()}, sentencepiece)

    def __call__(self, pieces: Sequence[str]) -> list[float]:
        """One weight for each piece: that of the word that it belongs to."""
        groups = group_pieces(pieces, sentencepiece=self.sentencepiece)
        return [weight for word, size in groups for weight in [self.by_word.get(word, 1.0)] * size]
