"""Names, found by their capitals. This needs no parser, and errs towards seeing a name."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from plainly_core.english.lexicon import STOP_WORDS
from plainly_core.english.sentences import split_sentences
from plainly_core.files.textio import read_lines
from plainly_core.storage import BUNDLED_MODELS

Name = tuple[str, ...]

_PIECE = re.compile(r"\w+|[^\w\s.]")  # full stops are skipped, so "J. R. Smith" is one run


def learn_common_words(paragraphs: Iterable[str], *, min_count: int = 5) -> list[str]:
    """The words that are mostly in lower case when they do not open a sentence."""
    sentences = (sentence for paragraph in paragraphs for sentence in split_sentences(paragraph))
    counts = Counter(piece for sentence in sentences for piece in _PIECE.findall(sentence)[1:])
    lower = (word for word, count in counts.items() if word.isalpha() and word.islower() and count >= min_count)
    return sorted(word for word in lower if counts[word] > counts[word.capitalize()])


@cache
def _common_words() -> frozenset[str]:
    return STOP_WORDS.union(read_lines(BUNDLED_MODELS / "common-words.txt"))


def is_common_word(word: str) -> bool:
    """Whether a capital on this word is better explained by its opening a sentence than by its being a name."""
    return word.lower() in _common_words()


def pieces(text: str) -> list[str]:
    return _PIECE.findall(text)


def names(text: str) -> list[Name]:
    """Each run of capitalised words."""
    found: list[Name] = []
    for sentence in split_sentences(text):
        parts = [*pieces(sentence), ""]
        run = []
        for position, part in enumerate(parts):
            is_name = part != part.lower() and part != "I"
            if is_name and (position == 0 or parts[position - 1] in '":') and is_common_word(part):
                # "South Africa" is a name as a whole; "In Africa" is not.
                is_name = part.lower() not in STOP_WORDS and parts[position + 1][:1].isupper()
            if is_name:
                run.append(part)
            elif run:
                found.append(tuple(run))
                run = []
    return found
