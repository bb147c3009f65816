"""The parts of a sentence that a simplification may leave out: what is set off from it, and a few weak adverbs."""

import re

from plainly_core.english.lexicon import content_stems

_OPENERS = (
    r"which|who|whose|where|whom|including|such as|also|especially|particularly|notably|for example|for instance"
    r"|(?:\w+ly |better |often |sometimes |now )?(?:known|called|named|located|situated|born|based)"
    r"|an?|the|one of|[A-Z]\w*"
)
_NAME = r"[A-Z][\w'-]*(?: [A-Z][\w'-]*)*"
_ASIDES = (
    re.compile(r" ?\([^()]*\)"),
    re.compile(r" [–—-] [^–—]* [–—-](?= )|—[^—]*—"),
    re.compile(rf", (?:{_OPENERS})\b[^,;]*?(?:,(?= )|(?=[.;]$))"),
    re.compile(rf" (?:in|of|at|on|near|by|from|within) (?:the )?(?:[a-z]+ (?:of )?)?{_NAME}(?:, {_NAME})*"),
    re.compile(r"^(?:\w+|(?:In|At|On|For|As|During|By) \w+(?: \w+){0,2}), "),
    re.compile(
        r"\b(?:also|very|highly|greatly|considerably|significantly|substantially|"
        r"completely|entirely|primarily|formally|successfully|initially|subsequently|directly|currently|originally|actually|generally|particularly|especially|widely|commonly|officially"
        r"|eventually|finally|later|then|now|simply|quite|itself|himself|herself|themselves|respectively) "
    ),
)


def without_dropped_asides(source: str, candidate: str) -> str:
    """The source, less the asides of which the candidate has kept little."""
    kept = content_stems(candidate)

    def drop(match: re.Match[str]) -> str:
        own = content_stems(match[0]) - content_stems(match.string.replace(match[0], " "))
        gone = 3 * len(own & kept) < len(own) if own else match[0].strip(" ,") not in candidate
        return "" if gone else match[0]

    for pattern in _ASIDES:
        source = pattern.sub(drop, source)
    return source[:1].upper() + source[1:]
