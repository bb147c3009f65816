"""Negations, conditions and obligations."""

import re
from collections import Counter
from collections.abc import Collection

from plainly_core.lexicon import is_content_word
from plainly_core.tokens import plain_typography, tokens

_NEGATORS = """
not no never none nobody nothing nowhere neither nor without non unable lack lacks lacked lacking absence
prohibited forbidden banned refrain fail fails failed
"""
_NEGATING = frozenset(_NEGATORS.split())
_PREFIX = re.compile(r"(?:un|in|im|il|ir|non|dis)(\w{4,})")
# These hold a negative word and deny nothing.
_IDIOMS = re.compile(r"\bnot only\b|\bor not\b|\bno\. ?(?=\d)|\bnot? (?:later|more|less|fewer) than\b")

_CONDITIONS = {
    "only if": r"only (?:\w+ )?(?:if|when|after|where)",
    "if": r"if|provided(?: that|(?= (?:you|they|we|it|he|she)\b))|providing that|(?:as|so) long as|in the event|in case"
    r"|on (?:the )?condition|(?:^|(?<=, ))should(?= (?:you|they|the|any|it)\b)",
    "unless": r"unless|except|with the exception of|apart from|other than",
    "until": r"until|till",
    "before": r"before|prior to",
    "only": r"only|solely|exclusively",
}
_MODALS = {
    "must": r"must|shall|(?:have|has|had|need|needs|required|obliged|obligated) to|mandatory|compulsory"
    r"|(?<!are )(?<!is )(?<!was )(?<!were )(?<!be )needed to",
    "should": r"(?<!^)should|ought to|(?:advised|advisable|encouraged) to",
    "may": r"may(?! \d)|might|can|could|possibly|perhaps|(?:able|unable|allowed|permitted|entitled) to",
}


def _spelled_out(text: str) -> str:
    text = re.sub(r"(?<=\w )May\b", "", plain_typography(text)).lower()  # the month
    for short, full in (("can't", "can not"), ("cannot", "can not"), ("won't", "will not"), ("n't", " not")):
        text = text.replace(short, full)
    return text


def negations(text: str, other: Collection[str] = ()) -> list[str]:
    """What each negation denies: the next content word, or "".

    A prefix counts when `other`, the words of the sentence being compared with, has the bare stem and not the word.
    That makes "not eligible" match "ineligible", and "eligible" not match it.
    """
    found = tokens(_IDIOMS.sub(" ", _spelled_out(text)))
    denied = []
    for position, token in enumerate(found):
        prefixed = _PREFIX.fullmatch(token)
        if token in _NEGATING:
            denied.append(next(filter(is_content_word, found[position + 1 :]), ""))
        elif prefixed and prefixed[1] in other and token not in other and prefixed[1] not in found:
            denied.append(prefixed[1])
    return denied


def _count(patterns: dict[str, str], text: str) -> Counter[str]:
    plain = _spelled_out(text).replace("not only", "")
    return +Counter({kind: len(re.findall(rf"\b(?:{pattern})\b", plain)) for kind, pattern in patterns.items()})


def conditions(text: str) -> Counter[str]:
    """How often each kind of condition occurs. "Provided that" is of the kind "if"."""
    return _count(_CONDITIONS, text)


def modals(text: str) -> Counter[str]:
    """How often each of "must", "should" and "may" occurs, in whatever words."""
    return _count(_MODALS, text)


def is_instruction(text: str) -> bool:
    """Whether it speaks to the reader, or says what must, may or will happen. Then every detail may matter."""
    return bool(modals(text) or re.search(r"\b(?:you|your|we|our|please|will|do not)\b", _spelled_out(text)))
