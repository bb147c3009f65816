"""Signs that the model has garbled a sentence, whatever it now means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from plainly_core.lexicon import zipf
from plainly_core.sentences import split_sentences
from plainly_core.tokens import words

_RAREST_NEW_WORD = 3.0  # Zipf frequency
_STOP = re.compile(r"([.!?:;,]?)[\"')\]*_]*$")
_FRAGMENT = re.compile(r"(?:Which|Whose|And|Or|Including|Such as|Is|Was|Are|Were)\b[^?]*$")


def _marks(text: str) -> Counter[str]:
    """Markup and emoji, which the model knows little about."""
    return Counter(mark for mark in text if mark in "*_[]{}<>|#\\~" or unicodedata.category(mark) == "So")


def _repeats(text: str) -> int:
    found = words(text.lower())
    doubled = len(re.findall(r"\b(\w+) (?:and |or )?\1\b", " ".join(found)))
    runs = Counter(tuple(found[at : at + 4]) for at in range(len(found) - 3))
    return doubled + sum(runs.values()) - len(runs)


def _unbalanced(text: str) -> tuple[int, int]:
    return text.count("(") - text.count(")"), text.count('"') % 2


def _ending(text: str) -> str:
    found = _STOP.search(text)
    return found[1] if found and found[1] not in ("", "!") else "."


def blemishes(source: str, candidate: str) -> Iterator[str]:
    known = set(words(source.lower().replace("-", " ")))
    for word in words(candidate.lower().replace("-", " ")):
        if word not in known and word.removesuffix("'s") not in known and zipf(word) < _RAREST_NEW_WORD:
            yield f'brings in the rare word "{word}"'
    if _marks(source) != _marks(candidate):
        yield "changes markup or symbols"
    if _repeats(candidate) > _repeats(source):
        yield "repeats itself"
    if _unbalanced(candidate) not in ((0, 0), _unbalanced(source)):
        yield "leaves a bracket or quote open"
    if _ending(candidate) != _ending(source):
        yield "ends with another punctuation mark"
    if any(map(_FRAGMENT.match, split_sentences(candidate)[1:])):
        yield "leaves a sentence fragment"
