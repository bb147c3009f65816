"""Finding where sentences end."""

import re
from collections.abc import Iterator

# Titles stand before a name, so a capital after them proves nothing.
_TITLES = "Mr Mrs Ms Messrs Dr Prof Rev Fr St Mt Ft Gen Col Maj Capt Lt Sgt Sen Rep Gov Hon Pres vs v cf e.g i.e"
# These can also end a sentence, but not when a number follows.
_BEFORE_NUMBERS = (
    "no nos fig figs art arts s ss sec secs cl reg regs sch sched subs pt ch vol "
    "p pp para approx ca c b d ext tel ref est "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
# After an initial or a word such as "U.S.", only a typical first word shows that a new sentence has begun.
_OPENERS = "The A An It He She They We You I This That These Those There If But However In When Please Do"
_NEVER_FINAL = frozenset(_TITLES.split())
_NOT_BEFORE_DIGIT = frozenset(_BEFORE_NUMBERS.split())
_TYPICAL_FIRST = frozenset(_OPENERS.split())
_INITIALS = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]|Ph\.D|Inc|Ltd|Co|Corp|Jr|Sr|al|etc")
_FOOTNOTE_MARK = r"\[\^?[\w,–-]{1,12}\]|[⁰¹²³⁴-⁹†‡]|(?<=[a-z]{3}\.)\d{1,2}"
_BREAK = re.compile(
    rf"(?<!\S)(\S*[.!?…])[\"'”’)\]*_]*(?:{_FOOTNOTE_MARK})*(\s+)(?=[\"'“‘(\[*_`]*(\w+)(\.?))"
    # With no space after the stop, there must be an ordinary word before it, or a typical first word after it.
    rf"|(?<!\S)([a-z]{{3,}}[.!?]|\S*[a-z\d)][.!?](?=(?:{'|'.join(_OPENERS.split())}) ))()(?=([A-Z][a-z]*),? ())"
)
_NUMBERING = re.compile(r"(?:(?:Section|Article|Clause|Rule|§) ?)?(?:\d+|[IVX]+)(?:\.\d+)*(?:\(\w+\))*\.")
_QUOTATION_MARK = re.compile(r"(?P<opening>[“«]|(?<![^\s(\[*_:—–-])[\"'‘](?=[^\s.,;)]|\.\.))|[\"”»]|['’](?!\w)")
_SINGLE_CLOSING = re.compile(r"\S['’](?!\w)")
_LONGEST_SINGLE = 2000  # characters


def _ends_sentence(last: str, following: str, following_stop: str) -> bool:
    if not (following[0].isupper() or following[0].isdigit()):
        return False
    if not last.endswith("."):
        return True
    stem = last[:-1].lstrip("\"'“‘([")
    if stem in _NEVER_FINAL or (following[0].isdigit() and stem.lower() in _NOT_BEFORE_DIGIT):
        return False
    if _INITIALS.fullmatch(stem):
        return following in _TYPICAL_FIRST and not following_stop
    return True


def sentence_spans(paragraph: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence. Only white space lies between and around them."""
    start = len(paragraph) - len(paragraph.lstrip())
    for match in _BREAK.finditer(paragraph):
        first = 1 if match[1] else 5
        end, following = match.span(first + 1)
        is_numbering = _NUMBERING.fullmatch(paragraph, start, end)
        if not is_numbering and _ends_sentence(*match.group(first, first + 2, first + 3)):
            yield start, end
            start = following
    if paragraph[start:].strip():
        yield start, len(paragraph.rstrip())


def split_sentences(paragraph: str) -> list[str]:
    return [paragraph[start:end] for start, end in sentence_spans(paragraph)]


def quotations(paragraph: str) -> list[tuple[int, int]]:
    """The spans in quotation marks, marks included. One whose other mark is missing runs to the paragraph's edge."""
    spans: list[tuple[int, int]] = []
    start = 0
    kind = None
    for mark in _QUOTATION_MARK.finditer(paragraph):
        double = mark[0] in '"“”«»'
        if kind is None and mark["opening"]:
            # An apostrophe may also begin a word, as in "the '90s".
            if double or _SINGLE_CLOSING.search(paragraph, mark.end(), mark.end() + _LONGEST_SINGLE):
                start = mark.start()
                kind = double
        elif kind == double and not mark["opening"]:
            spans.append((start, mark.end()))
            kind = None
        elif kind is None and double and not paragraph[mark.start() - 1].isdigit():  # not inches
            spans.append((spans[-1][1] if spans else 0, mark.end()))
    return [*spans, (start, len(paragraph))] if kind else spans
