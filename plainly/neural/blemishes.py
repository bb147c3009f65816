"""The slips that our own model is prone to, beyond what the guards look for in any system's output."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from plainly_core.english.facts.logic import conditions
from plainly_core.english.facts.names import names
from plainly_core.english.lexicon import content_stems, is_content_word, zipf
from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words

_RAREST_NEW_WORD = 3.0  # Zipf frequency
_NAMING = frozenset(["calle", "known", "named"])
_GENDERED = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
_CAUSE = re.compile(r"\b(?:because|so|since|as|why|due|reason|cause[ds]?)\b", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:expect\w*|forecast|tend(?:s|ed)? to|likely|believed?|thought|alleged\w*|estimated|suggest\w*)\b"
)
_DOUBT = re.compile(
    r"\b(?:may|might|can|could|should|probably|usually|often|about|think|thinks|say|says|said|claim\w*|plan\w*)\b"
)
_REPORTED = re.compile(
    r"\b(?:whether|(?:suggest|estimate|believe|claim|allege|argue|fear|think|warn)(?:s|d|ed)? that)\b[^;]*$"
)
_REPORTING = re.compile(r"\b(?:whether|suggest|estimat|believ|claim|alleg|argu|fear|think|warn|say|said)")
_SMALL_START = re.compile(r"\w{3}[.!?] [a-z]")
_STOP = re.compile(r"([.!?:;,]?)[\"')\]*_]*$")
_FRAGMENT = re.compile(r"(?:Which|Whose|And|Or|Including|Such as|Depending [^,]*$|Is|Was|Are|Were)\b[^?]*$")
_SUBORDINATE = re.compile(
    r"(?:Even if|Even though|If|Unless|Because|Although|Though|While|Whereas|When|Until)\b[^,?]*$"
)
_DEPENDENT = re.compile(r"\b(?:[Aa]lthough|[Tt]hough|Because|Since|While|Having|Being|whose)\b|, (?:which|who)\b[^,]*,")
_JOINT = re.compile(r"\b(?:and|but|so)\b|[.!?] ")
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|has|have|had)\b")


def _marks(text: str) -> Counter[str]:
    """Markup and emoji, which the model knows little about."""
    return Counter(mark for mark in text if mark in "*_[]{}<>|#\\~" or unicodedata.category(mark) == "So")


def _repeats(text: str) -> int:
    found = words(text.lower())
    doubled = len(re.findall(r"\b(?!more |less |again |had )(\w+) (?:and |or )?\1\b", " ".join(found)))
    runs = Counter(tuple(found[at : at + 4]) for at in range(len(found) - 3))
    return doubled + sum(runs.values()) - len(runs)


def _padding(source: str, candidate: str) -> int:
    """Words said more often than in the source. Asked for length, the model may say a thing twice."""
    old, new = (
        Counter(word[:6] for word in words(text.lower()) if is_content_word(word)) for text in (source, candidate)
    )
    return sum(count - max(old[stem], 1) for stem, count in new.items() if count > max(old[stem], 1))


def _idle_sentence(text: str) -> bool:
    """Whether a sentence has no word that an earlier one lacks, as in "... It is called diabetes." """
    stems = list(map(content_stems, split_sentences(text)))
    return any(own and own <= _NAMING.union(*stems[:position]) for position, own in enumerate(stems) if position)


def _fragments(text: str) -> int:
    sentences = split_sentences(text)
    return sum(bool(_FRAGMENT.match(s)) for s in sentences[1:]) + sum(bool(_SUBORDINATE.match(s)) for s in sentences)


def _runs_on(source: str, candidate: str) -> bool:
    """Whether a dependent clause has become a main one, with only a comma to join it to the other."""
    dependent, joints, verbs = (
        len(pattern.findall(candidate)) - len(pattern.findall(source)) for pattern in (_DEPENDENT, _JOINT, _AUXILIARY)
    )
    return "," in candidate and dependent < 0 and joints <= 0 and verbs >= 0


def _leaves_a_report(source: str, candidate: str) -> bool:
    """Whether part of what someone only claims or asks has become a sentence that simply states it."""
    if not (reported := _REPORTED.search(source)):
        return False
    inside = content_stems(reported[0]) - content_stems(source[: reported.start()])
    return any(not _REPORTING.search(each) and content_stems(each) & inside for each in split_sentences(candidate)[1:])


def _unbalanced(text: str) -> tuple[int, int]:
    return text.count("(") - text.count(")"), text.count('"') % 2


def _ending(text: str) -> str:
    found = _STOP.search(text)
    return found[1] if found and found[1] not in ("", "!") else "."


def _slips_of_form(source: str, candidate: str) -> Iterator[str]:
    if _marks(source) != _marks(candidate):
        yield "changes markup or symbols"
    if _repeats(candidate) > _repeats(source) or _padding(source, candidate) > 1 or _idle_sentence(candidate):
        yield "repeats itself"
    written, inner = set(words(source)), (word for each in split_sentences(candidate) for word in words(each)[1:])
    if any(word.istitle() and word not in written and word.lower() in written for word in inner):
        yield "gives a word a capital"
    if len(_SMALL_START.findall(candidate)) > len(_SMALL_START.findall(source)):
        yield "starts a sentence in lower case"
    if _unbalanced(candidate) not in ((0, 0), _unbalanced(source)):
        yield "leaves a bracket or quote open"
    if _ending(candidate) != _ending(source):
        yield "ends with another punctuation mark"
    if _fragments(candidate) > _fragments(source):
        yield "leaves a sentence fragment"
    if _runs_on(source, candidate):
        yield "runs two clauses together"


def _slips_of_sense(source: str, candidate: str) -> Iterator[str]:
    known = set(words(source.lower().replace("-", " ")))
    for word in words(candidate.lower().replace("-", " ")):
        if word not in known and (bare := word.removesuffix("'s")) not in known and zipf(bare) < _RAREST_NEW_WORD:
            yield f'brings in the rare word "{word}"'
    if _GENDERED.search(candidate) and not (_GENDERED.search(source) or names(source)):
        yield "guesses someone's gender"
    if "because" in known and not _CAUSE.search(candidate):
        yield "loses the link between a cause and its effect"
    hedged = _HEDGE.search(candidate) or len(_DOUBT.findall(candidate)) > len(_DOUBT.findall(source))
    if _HEDGE.search(source) and not hedged:
        yield "states as certain what was not"
    if _leaves_a_report(source, candidate):
        yield "states as fact what was only reported"
    if "or" in known and "or" not in words(candidate) and conditions(source):
        yield "breaks up a condition"


def blemishes(source: str, candidate: str) -> list[str]:
    return [*_slips_of_sense(source, candidate), *_slips_of_form(source, candidate)]
