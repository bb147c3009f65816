"""Which sentences to leave alone, and which to flag as hard."""

import logging
import re

from plainly_core.complexity.word import hard_words
from plainly_core.english.facts.literals import without_literals
from plainly_core.english.lexicon import STOP_WORDS, zipf
from plainly_core.english.tokens import words
from plainly_core.metrics.statistics import grade_level

logger = logging.getLogger(__name__)

_ENDS = re.compile(r"[.!?:;…][\"'”’)\]*_]*(?: ?[^\w\s])*$")
_EASY_WORDS = 14
_EASY_GRADE = 6.0
_HARD_WORDS = 8
_HARD_GRADE = 12.0
_LONGEST_LABEL = 8
_ONLY_ENGLISH = {word for word in STOP_WORDS if len(word) > 2} - {"was", "will", "her", "over", "for"} | {"of", "is"}


def _is_english(found: list[str]) -> bool:
    """Judged by function words, or else by most of its words being common in English. Names prove nothing."""
    spelled = [word for word in found if word.isalpha()]
    if 8 * sum(word.lower() in _ONLY_ENGLISH for word in spelled) >= len(spelled) > 0:
        return True
    # Short foreign words ("de", "la") are common in English text too.
    telling = [word for word in spelled if word.islower() and len(word) > 3] or spelled
    return 2 * sum(word.isascii() and zipf(word) >= 3.3 for word in telling) >= len(telling) > 0


def reason_not_prose(sentence: str) -> str | None:
    found = words(without_literals(sentence))
    if len(found) <= _LONGEST_LABEL and not _ENDS.search(sentence):
        return "not a sentence"
    return None if _is_english(found) else "not English"


def too_long(sentence: str) -> str:
    """Warn, and give the reason."""
    logger.warning('too long for the model, so not rewritten: "%s..."', sentence[:50])
    return "too long for the model"


def is_above(sentence: str, grade: float) -> bool:
    return not reason_not_prose(sentence) and round(grade_level([without_literals(sentence)]), 1) > grade


def reason_to_skip(sentence: str, grade: float | None = None) -> str | None:
    if grade is not None:
        return reason_not_prose(sentence) or (None if is_above(sentence, grade) else "already at the target grade")
    prose = without_literals(sentence)
    easy = len(words(prose)) <= _EASY_WORDS and grade_level([prose]) <= _EASY_GRADE and not hard_words(prose)
    return reason_not_prose(sentence) or ("already easy" if easy else None)


def is_hard(sentence: str) -> bool:
    prose = without_literals(sentence)
    return len(words(prose)) >= _HARD_WORDS and grade_level([prose]) >= _HARD_GRADE and not reason_to_skip(sentence)
