"""What in a paragraph of Markdown is not plain prose. markdown-it finds it, but keeps no positions, so we note them."""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

Rule = Callable[[StateInline, bool], bool]

_MAY_HOLD_MARKUP = re.compile(r"[\\`*_~\[<&$]")
_BRACKETS = re.compile(r"(!?)\[([^\[\]]*)\](\[[^\[\]]+\])?")
_LITERAL_TAG = re.compile(r"<(/?)(?:code|kbd|samp|var|tt|script|style|q|s|del|strike|su[bp])\b", re.IGNORECASE)


class Mark(NamedTuple):
    """A span that is markup, and shows nothing; or that shows as `shown`, and must stay."""

    start: int
    end: int
    shown: str = ""


class _Match(NamedTuple):
    rule: str
    start: int
    end: int
    tokens: list[Token]
    label_end: int


def _noting(name: str, rule: Rule) -> Rule:
    def noted(state: StateInline, silent: bool) -> bool:
        start = state.pos
        count = len(state.tokens)
        if not rule(state, silent):
            return False
        # The text of an image is parsed by itself, with offsets of its own.
        if not silent and state.src is state.env["source"]:
            label_end = parseLinkLabel(state, start, True) if name == "link" else 0
            state.env["matches"].append(_Match(name, start, state.pos, state.tokens[count:], label_end))
        return True

    return noted


def markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(amsmath_plugin).use(footnote_plugin, inline=False, always_match_refs=True)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.inline.ruler2.disable("fragments_join")  # it would hide which stars became emphasis
    rules = parser.inline.ruler
    for name, rule in zip(rules.get_active_rules(), rules.getRules(""), strict=True):
        if name not in ("text", "newline"):
            rules.at(name, _noting(name, rule))
    return parser


def _delimiters(match: _Match) -> Iterator[Mark]:
    """Those of a run that open or close something. Each has a token, at the end of the match's."""
    size = 2 if match.rule == "strikethrough" else 1
    count = (match.end - match.start) // size
    for number, token in enumerate(match.tokens[-count:]):
        start = match.end - (count - number) * size
        if token.type != "text" or not token.content:
            yield Mark(start, start + size)


def _marks_of(match: _Match, source: str) -> Iterator[Mark]:
    written = source[match.start : match.end]
    if match.rule in ("emphasis", "strikethrough"):
        yield from _delimiters(match)
    elif match.rule == "link":
        yield Mark(match.start, match.start + 1)
        yield Mark(match.label_end, match.end)
    elif match.rule in ("image", "footnote_ref", "html_inline"):
        yield Mark(match.start, match.end)
    elif match.rule == "entity":
        yield Mark(match.start, match.end, html.unescape(written))
    elif match.rule == "escape" and written[1].isspace():  # a forced line break
        yield Mark(match.start, match.start + 1, "" if written[1] == "\n" else "\\")
    elif match.rule == "escape" and not written[1].isalnum():
        yield Mark(match.start, match.end, written[1])
    else:
        yield Mark(match.start, match.end, written)


def _references(source: str) -> Iterator[Mark]:
    """Links by label, which may be defined anywhere. Where the text is itself the label, it must stay."""
    for found in _BRACKETS.finditer(source):
        if found[1]:
            yield Mark(*found.span())
        elif found[3]:
            yield Mark(found.start(), found.start(2))
            yield Mark(found.end(2), found.end())
        else:
            yield Mark(*found.span(), found[0])


def _enclosed(source: str, matches: list[_Match]) -> Iterator[Mark]:
    """Code or a quotation between HTML tags, and what is struck out."""
    opened = None
    for match in matches:
        tag = _LITERAL_TAG.match(source, match.start) if match.rule == "html_inline" else None
        kinds = {token.type for token in match.tokens} if match.rule == "strikethrough" else set()
        if opened is None and ((tag and not tag[1]) or "s_open" in kinds):
            opened = match
        elif opened and ((tag and tag[1]) or "s_close" in kinds):
            yield Mark(opened.start, match.end, "" if kinds else source[opened.end : match.start])
            opened = None


def marks(parser: MarkdownIt, source: str) -> list[Mark]:
    """In order, and none overlapping another."""
    if not _MAY_HOLD_MARKUP.search(source):
        return []
    matches: list[_Match] = []
    parser.inline.parse(source, parser, {"source": source, "matches": matches}, [])
    found = [mark for match in matches for mark in _marks_of(match, source)]
    # Brackets inside code or a link's target are no reference, and must not pair with any outside.
    outside = list(source)
    for mark in found:
        outside[mark.start : mark.end] = " " * (mark.end - mark.start)
    references = (
        mark._replace(shown=mark.shown and source[mark.start : mark.end]) for mark in _references("".join(outside))
    )
    kept: list[Mark] = []
    for mark in sorted([*found, *references, *_enclosed(source, matches)], key=lambda mark: (mark.start, -mark.end)):
        if not kept or kept[-1].end <= mark.start:
            kept.append(mark)
    return kept
