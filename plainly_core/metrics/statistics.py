"""The descriptive statistics of Table 5."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean

from plainly_core.lexicon import syllables
from plainly_core.metrics.sari import tokenize_13a
from plainly_core.sentences import split_sentences
from plainly_core.tokens import words


def _tokens(text: str) -> list[str]:
    return tokenize_13a(text.lower())


def mean_length(outputs: Iterable[str]) -> float:
    """In words; punctuation is not counted."""
    return fmean(len(words(output)) for output in outputs)


def grade_level(texts: Iterable[str]) -> float:
    """Flesch-Kincaid grade level of the texts taken together. A line that holds two sentences counts as two."""
    sentences = [found for text in texts for sentence in split_sentences(text) if (found := words(sentence))]
    count = sum(map(len, sentences))
    if not count:
        return 0.0
    syllable_count = sum(syllables(word) for sentence in sentences for word in sentence)
    return max(0.0, 0.39 * count / len(sentences) + 11.8 * syllable_count / count - 15.59)


def edit_rate(sources: Sequence[str], outputs: Sequence[str]) -> float:
    """Translation edit rate against the source, as a fraction."""
    from sacrebleu.metrics import TER

    return TER(normalized=True).corpus_score(outputs, [sources]).score / 100


def mean_insertions(sources: Sequence[str], outputs: Sequence[str]) -> float:
    """Tokens inserted, as opposed to substituted, in a shortest edit from source to output."""
    from rapidfuzz.distance import Levenshtein

    edits = (Levenshtein.editops(_tokens(s), _tokens(o)) for s, o in zip(sources, outputs, strict=True))
    return fmean(sum(edit.tag == "insert" for edit in sentence) for sentence in edits)


def unchanged_share(sources: Sequence[str], outputs: Sequence[str]) -> float:
    return fmean(_tokens(s) == _tokens(o) for s, o in zip(sources, outputs, strict=True))


def candidate_distance(lists: Iterable[Sequence[str]]) -> float | None:
    """Mean edit distance in tokens between two candidates of one source. None if no source has two."""
    from rapidfuzz.distance import Levenshtein

    means = [
        fmean(Levenshtein.distance(*pair) for pair in combinations(map(_tokens, texts), 2))
        for texts in lists
        if len(texts) > 1
    ]
    return fmean(means) if means else None
