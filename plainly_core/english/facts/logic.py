"""Negations, conditions and obligations."""

import re
from collections import Counter
from collections.abc import Collection

from plainly_core.english.lexicon import is_content_word, zipf
from plainly_core.english.tokens import plain_typography, tokens

_NEGATORS = """
not no never none nobody nothing nowhere neither nor without non unable lack lacks lacked lacking absence
prohibited forbidden banned refrain fail fails failed
"""
_NEGATING = frozenset(_NEGATORS.split())
_PREFIX = re.compile(r"(?:un|in|im|il|ir|non|dis)(\w{4,})")
# These hold a negative word and deny nothing.
_IDIOMS = re.compile(
    r"\bnot only\b|\bor not\b|\bno\. ?(?=\d)|\bnot? (?:later|more|less|fewer) than\b|\bnot exceeding\b"
)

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
    "may": r"may(?! \d)|might|can|could|possibly|perhaps|(?:able|unable|allowed|permitted|entitled|(?:a|no) right) to",
}
# Wording that a plain rewrite may spell out as a condition or a modal verb. Losing it breaks no guard.
_IMPLYING = {
    "if": r"^(?:had|were)(?= )|whether|subject to|failure to|failing|conditional|contingent|dependent on|where",
    "only if": r"subject to|conditional|contingent|only with",
    "only": r"sole|mere|merely|subject to|(?:restricted|limited|confined|reserved) (?:to|for)",
    "must": r"requires?|required|requirement|necessary|necessitates?|essential|imperative|obligat\w+|duty|payable"
    r"|responsibility|needs?|needed",
    "should": r"recommended|advisable|advised",
}
_EXCUSED = re.compile(
    r"\b(?:not (?:be )?|no (?:\w+ ){1,3}(?:is|are) )(?:required|obliged|obligated|expected|mandatory|compulsory)\b"
    r"|\bneed not\b|\bnot (?:have|need) to\b|\bno need\b"
)
_FORBIDDEN = re.compile(r"\b(?:must|shall|should|may|can) not\b|\bno (?:\w+ ){1,3}(?:must|shall|should|may|can)\b")
_VEILED = re.compile(
    r"\b(?:rather than|instead of|as opposed to|declin\w+ to|yet to|free (?:of|from)|refus\w+|den(?:y|ie)\w*|exempt\w*"
    r"|exclu[ds]\w+|absent|ceas\w+|devoid|discourag\w+|avoid\w*|prohibit\w*|preclud\w+|barred|omit\w*|withh[eo]ld\w*"
    r"|dis(?:agree|like|approv|satisf|continu|trust|obey)\w*|void|defunct|obsolete|anonymous\w*|seldom|rarely|scarce"
    r"|un(?!der|i[a-z]|less)(?P<un>\w{4,})|i[nmlr](?P<in>\w{2,}(?:ble|ent|ant|ive|ate|al|ect|id|ar|te))|\w{3,}less)\b"
)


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


def veiled_negations(text: str) -> dict[str, str]:
    """Words such as "unavailable" and "refused", whose plain wording needs a "not"; each with the next content word."""
    return {
        match[0]: next(filter(is_content_word, tokens(match.string[match.end() :])), "")
        for match in _VEILED.finditer(text.lower())
        if not (stem := match["un"] or match["in"]) or zipf(stem) >= 2.5
    }


def _count(patterns: dict[str, str], text: str) -> Counter[str]:
    plain = _spelled_out(text).replace("not only", "")
    return +Counter({kind: len(re.findall(rf"\b(?:{pattern})\b", plain)) for kind, pattern in patterns.items()})


def conditions(text: str) -> Counter[str]:
    """How often each kind of condition occurs. "Provided that" is of the kind "if"."""
    return _count(_CONDITIONS, text)


def modals(text: str) -> Counter[str]:
    """How often each of "must", "should" and "may" occurs, in whatever words."""
    return _count(_MODALS, text)


def implied(text: str) -> set[str]:
    """The kinds of condition and of modal verb that the text has in other words, as "is restricted to" has "only"."""
    return set(_count(_IMPLYING, text))


def confuses_ban_and_choice(source: str, text: str) -> bool:
    """ "Need not" leaves a choice, and "must not" leaves none, though both are a duty and a negation."""
    old, new = _spelled_out(source), _spelled_out(text)
    choices, bans = (len(pattern.findall(new)) - len(pattern.findall(old)) for pattern in (_EXCUSED, _FORBIDDEN))
    return choices * bans < 0


def is_instruction(text: str) -> bool:
    """Whether it speaks to the reader, or says what must, may or will happen. Then every detail may matter."""
    return bool(modals(text) or re.search(r"\b(?:you|your|we|our|please|will|do not)\b", _spelled_out(text)))
