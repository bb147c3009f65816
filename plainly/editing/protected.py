"""What no edit may touch, and the form that the edited sentence must keep."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plainly.editing.glossary import Terms, opens_sentence
from plainly.editing.proposal import splits
from plainly_core.english.changes import Changes, splice
from plainly_core.english.facts.literals import LITERAL
from plainly_core.english.facts.names import is_common_word
from plainly_core.english.lexicon import starts_with_vowel_sound

_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|&#?\w+;|\[\^[^\]]+\]|[*`\[\]~^|<>\\#]|(?<!\w)_+|_+(?!\w)")
_CAPITALISED = re.compile(r"\b[A-Z][\w-]*")
_ENCLOSED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(\*+|(?<!\w)_+)\S.*?\1")
_ENDING = re.compile(r"\W*$")
_ARTICLE = re.compile(r"\b(an?|^An?) ([a-z]+)")


class Span(NamedTuple):
    start: int
    end: int
    what: str


def protected_spans(sentence: str, quotations: Iterable[tuple[int, int]], keep: Terms) -> list[Span]:
    return [
        *(Span(*span, "a quotation") for span in quotations),
        *(Span(*found.span(), "code or an address") for found in LITERAL.finditer(sentence)),
        *(Span(*found.span(), "markup") for found in _MARKUP.finditer(sentence)),
        *(Span(*found.span(), f'the term "{term}"') for term, found in keep.find(sentence)),
    ]


def touched(changes: Changes, spans: Iterable[Span]) -> list[str]:
    return [f"changes {span.what}" for span in spans if any(c.start < span.end and span.start < c.end for c in changes)]


def lost_names(sentence: str, text: str) -> Iterator[str]:
    """A capital marks a name, or a term that the document defines."""
    for found in _CAPITALISED.finditer(sentence):
        ordinary = opens_sentence(sentence, found.start()) and (is_common_word(found[0]) or found[0].lower() in text)
        if not ordinary and found[0] != "I" and found[0] not in text:
            yield f'changes or drops the name "{found[0]}"'


def _wrong_articles(text: str) -> set[str]:
    found = _ARTICLE.finditer(text)
    return {match[0] for match in found if (len(match[1]) == 2) != starts_with_vowel_sound(match[2])}


def broken_form(sentence: str, changes: Changes) -> Iterator[str]:
    text = splice(sentence, changes)
    if not text.strip() or sentence[0].islower() != text[0].islower() or sentence[0].isalnum() != text[0].isalnum():
        yield "changes how the sentence begins"
    if _ENDING.findall(sentence)[0].lstrip(")%") != _ENDING.findall(text)[0].lstrip(")%"):
        yield "changes how the sentence ends"
    if text.count("(") - text.count(")") != sentence.count("(") - sentence.count(")"):
        yield "leaves a bracket open"
    if Counter(_MARKUP.findall(text)) != Counter(_MARKUP.findall(sentence)) or text.count('"') != sentence.count('"'):
        yield "adds markup"
    if _wrong_articles(text) - _wrong_articles(sentence):
        yield 'confuses "a" and "an"'
    for slip in (r"[.!?] [a-z]", r"\b(\w+) \1\b", r"  | [,.;]|[,;] ?[,.;]", "[\n\t\ufffd]"):
        if len(re.findall(slip, text)) > len(re.findall(slip, sentence)):
            yield "breaks the spelling or punctuation"
    for found in _ENCLOSED.finditer(sentence):
        if any(found.start() < change.start < found.end() and splits(sentence, change) for change in changes):
            yield "splits what is in brackets or emphasised"
