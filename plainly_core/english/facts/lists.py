"""The items of lists such as "pain, fever or a rash", found by their commas and conjunctions."""

import re
from collections.abc import Callable

from plainly_core.english.lexicon import STOP_WORDS
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words

_SEPARATOR = re.compile(r"(,? (?:and/or|and|or|nor|as well as|&) |[,;] )")
_ASIDE = re.compile(r" ?\([^()]*\)")
_LONGEST_ITEM = 5


def _content(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def list_items(text: str, split_off: Callable[[str], bool] = lambda _: False) -> list[list[str]]:
    """The content words of each item, in lower case. An item at a list's edge is the words nearest to it.

    "And" joins no list if `split_off` says that the words after it are a clause.
    """
    items: list[list[str]] = []
    for sentence in split_sentences(text):
        parts = _SEPARATOR.split(_ASIDE.sub("", sentence).lower())
        chunks = parts[::2]
        separators = parts[1::2]
        listed: dict[int, list[str]] = {}
        for position, separator in enumerate(separators):
            if separator in (", ", "; ") or (separator.endswith(" and ") and split_off(chunks[position + 1])):
                continue
            last = [word for word in _content(chunks[position + 1]) if not word.endswith("ly")]
            listed[position + 1] = last if len(words(chunks[position + 1])) <= 2 else last[:1]
            while position > 0 and len(words(chunks[position])) <= _LONGEST_ITEM:
                listed[position] = _content(chunks[position])
                position -= 1
            listed.setdefault(position, _content(chunks[position])[-1:])
        items += filter(None, listed.values())
    return items


def conjunctions(text: str) -> dict[tuple[str, str], str]:
    """Whether "and" or "or" joins each pair of neighbouring words."""
    found = words(text.lower())
    return {(found[at - 1], found[at + 1]): found[at] for at in range(1, len(found) - 1) if found[at] in ("and", "or")}
