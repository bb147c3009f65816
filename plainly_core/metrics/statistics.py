"""The descriptive statistics of Table 5."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from plainly_core.english.lexicon import syllables
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words
from plainly_core.metrics.sari import tokenize_13a

# Spellings for which a count of groups of vowels is one too few, and one too many
_TWO_SYLLABLES = ("ia", "io", "iu", "[aeiou]{3}", "[aeioum]bl$", "ism$")
_ONE_SYLLABLE = ("ion", "iou", "tia|cial", "gui", "sia$|.ely$")


def _tokens(text: str) -> list[str]:
    return tokenize_13a(text.lower())


def mean_length(outputs: Iterable[str]) -> float:
    """In words; punctuation is not counted."""
    return fmean(len(words(output)) for output in outputs)


def reading_counts(texts: Iterable[str]) -> tuple[int, int, int]:
    """Sentences, words and syllables. A line that holds two sentences counts as two."""
    sentences = [found for text in texts for sentence in split_sentences(text) if (found := words(sentence))]
    return len(sentences), sum(map(len, sentences)), sum(syllables(word) for found in sentences for word in found)


def grade(sentences: int, word_count: int, syllable_count: int) -> float:
    """Flesch-Kincaid grade level."""
    if not word_count:
        return 0.0
    return max(0.0, 0.39 * word_count / sentences + 11.8 * syllable_count / word_count - 15.59)


def grade_level(texts: Iterable[str]) -> float:
    """The grade of the texts taken together."""
    return grade(*reading_counts(texts))


def restored_grade_level(texts: Iterable[str]) -> float:
    """For a system's outputs. One that is all in lower case has no capitals to show where its sentences begin."""
    return grade_level(text.title() if text.islower() else text for text in texts)


def _guessed_syllables(token: str) -> int:
    stem = token if token == "the" else token.rstrip("e")
    more = sum(bool(re.search(pattern, stem)) for pattern in _TWO_SYLLABLES)
    fewer = sum(bool(re.search(pattern, stem)) for pattern in _ONE_SYLLABLE)
    return len(re.findall("[aeiouy]+", stem)) + more - fewer


def easse_grade_level(texts: Iterable[str]) -> float:
    """As EASSE counts, and so most papers: punctuation marks are words, and syllables are guessed from the spelling."""
    rows = [found for text in texts if (found := _tokens(text))]
    stops = sum(
        token in ".!?" and any(map(str.isalnum, "".join(row[index + 1 :])))
        for row in rows
        for index, token in enumerate(row)
    )
    return grade(
        len(rows) + stops, sum(map(len, rows)), sum(_guessed_syllables(token) for row in rows for token in row)
    )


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
    from rapidfuzz.process import cdist

    tokenised = (list(map(_tokens, texts)) for texts in lists if len(texts) > 1)
    means = [cdist(rows, rows, scorer=Levenshtein.distance).sum() / (len(rows) * (len(rows) - 1)) for rows in tokenised]
    return fmean(means) if means else None
