"""Writing out the kept words as a clean sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from plainly_core.english.lexicon import starts_with_vowel_sound
from treelabel.swaps import Swap
from treelabel.tree import ROOT, Tree

_CLOSERS = {"(": ")", "[": "]", "{": "}", "“": "”", "‘": "’", '"': '"', "'": "'", "``": "''"}
_STOPS = frozenset([".", "!", "?", "…", "..."])
_ENCLOSING = frozenset([*_CLOSERS, *_CLOSERS.values()])
_SETTING_OFF = (",", "–", "—", "--", "-")
_ASIDES = ("advcl", "advmod", "prep", "acl", "dep", "parataxis")
_HUGS_LEFT = frozenset(",;:") | _STOPS


def _pairs(tree: Tree, is_mark: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Matching brackets and quotes."""
    stack: list[int] = []
    for node, token in enumerate(tree.tokens):
        if is_mark[node] and stack and _CLOSERS[tree.tokens[stack[-1]].text] == token.text:
            yield stack.pop(), node
        elif is_mark[node] and token.text in _CLOSERS and not (token.text == "'" and token.space):
            stack.append(node)


def _owners(tree: Tree, is_mark: Sequence[bool], before: int, after: int) -> list[int]:
    """The phrases that a comma or dash between two words sets off. It stays as long as one of them does."""
    words = ~sum(1 << node for node, mark in enumerate(is_mark) if mark)
    owners = []
    node = before
    highest = before
    while node != ROOT and not tree.subtrees[node] >> after & 1:
        bits = tree.subtrees[node] & words
        first = (bits & -bits).bit_length() - 1
        relation = tree.tokens[node].relation
        # The comma before a conjunct or a subject is some other phrase's.
        if first > 0 and tree.lower[first - 1] in _SETTING_OFF and relation != "conj" and "subj" not in relation:
            owners.append(node)  # the closing one of a pair
        highest = node
        node = tree.tokens[node].head
    while tree.tokens[after].head not in (node, ROOT) and after != node:
        after = tree.tokens[after].head
    if node > before:  # the phrase before the comma comes ahead of its head
        is_subject = "subj" in tree.tokens[highest].relation
        if is_subject and not owners and tree.tokens[after].relation in _ASIDES:  # "A, known as B, is"
            return [after]
        return owners if is_subject and owners else [*owners, highest]
    # "A, who left, and B" needs its comma for the clause alone.
    return owners if owners and tree.tokens[after].relation != "conj" else [*owners, after]


def _inner_marks(tree: Tree, is_mark: Sequence[bool], kept: Sequence[int]) -> Iterator[int]:
    """At most one comma, dash or stop for each gap between kept words."""
    words = [node for node, mark in enumerate(is_mark) if not mark]
    staying = set(kept)
    for left, right in pairwise(kept):
        gap = [n for n in range(left + 1, right) if is_mark[n] and tree.tokens[n].text not in _ENCLOSING]
        if all(is_mark[left + 1 : right]):
            yield from gap
            continue
        for mark in sorted(gap, key=lambda node: tree.tokens[node].text not in _STOPS):
            before, after = max(w for w in words if w < mark), min(w for w in words if w > mark)
            if tree.tokens[mark].text in _STOPS:
                needed = tree.lowest_cover(left, right + 1) == ROOT
            else:
                needed = bool(staying.intersection(_owners(tree, is_mark, before, after)))
            if needed:
                yield mark
                break


def _with_marks(tree: Tree, is_mark: Sequence[bool], kept: Sequence[int]) -> list[int]:
    nodes = {*kept, *_inner_marks(tree, is_mark, kept)}
    unpaired = {node for node, token in enumerate(tree.tokens) if is_mark[node] and token.text in _ENCLOSING}
    for opening, closing in _pairs(tree, is_mark):
        unpaired -= {opening, closing}
        inside = [node in nodes for node in range(opening + 1, closing) if not is_mark[node]]
        # Words cut from a quotation would leave a misquotation.
        if all(inside) if tree.tokens[opening].text in '"“' and inside else any(inside):
            nodes |= {opening, closing}
    # A mark that had no partner in the source, such as an apostrophe, belongs to the word that it touches.
    nodes |= {n for n in unpaired if (n - 1 in kept and not tree.tokens[n - 1].space)}
    stops = [node for node in range(kept[-1] + 1, len(is_mark)) if all(is_mark[node:]) and tree.lower[node] in _STOPS]
    return sorted(nodes.union(stops))


def _space(tree: Tree, left: int, right: int, openers: set[int], closers: set[int]) -> str:
    tokens = tree.tokens
    if right == left + 1:
        return tokens[left].space
    if left in openers or right in closers or tokens[right].text in _HUGS_LEFT:
        return ""
    if "—" in (tokens[left].text, tokens[right].text):
        return tokens[left].space if tokens[left].text == "—" else tokens[right - 1].space
    return tokens[left].space or tokens[right - 1].space or " "


def realise(tree: Tree, is_mark: Sequence[bool], kept_bits: int, swaps: Sequence[Swap] = ()) -> str:
    """The kept words in the source's own spacing, with the punctuation that they still need."""
    kept = [node for node, mark in enumerate(is_mark) if kept_bits >> node & 1 and not mark]
    if not kept or (len(kept) == is_mark.count(False) and not swaps):
        return tree.text
    texts = [token.text for token in tree.tokens]
    for swap in swaps:
        texts[swap.start : swap.end] = [""] * (swap.end - swap.start - 1) + [swap.text]
    nodes = [node for node in _with_marks(tree, is_mark, kept) if texts[node]]
    openers, closers = ({pair[side] for pair in _pairs(tree, is_mark)} for side in (0, 1))
    parts = []
    opens_sentence = True
    for node, following in zip(nodes, [*nodes[1:], None], strict=True):
        text = texts[node]
        unchanged = following == node + 1 and texts[following] == tree.tokens[following].text
        if text.lower() in ("a", "an") and tree.tokens[node].tag == "DT" and following and not unchanged:
            word = next(texts[later] for later in nodes if later > node and (not is_mark[later] or later == nodes[-1]))
            text = text[0] + "n" * starts_with_vowel_sound(word)
        if opens_sentence and not is_mark[node]:
            # "iPhone" and "www.example.org" keep their case.
            text = text[0].upper() + text[1:] if text.replace(" ", "").isalpha() and text.islower() else text
            opens_sentence = False
        # A sentence that follows another may have lost its first words.
        opens_sentence = opens_sentence or (text in _STOPS and is_mark[node] and following != node + 1)
        parts += [text, "" if following is None else _space(tree, node, following, openers, closers)]
    sentence = "".join(parts)
    # An abbreviation's full stop also ends the sentence.
    sentence = re.sub(r"(?<=\w\.)\.$", "", sentence)
    return sentence if re.search(r"[.!?…][\"'”’)]*$", sentence) else sentence + "."
