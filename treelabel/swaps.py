"""Finding the phrases of a sentence that the table can replace, in the right form and context."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from plainly_core.english.lexicon import is_content_word
from plainly_core.errors import require
from plainly_core.language_models.bigram import BigramModel
from treelabel.tables import LONGEST, Table, is_easier
from treelabel.tree import ROOT, Tree

_INFLECTED = ("NOUN", "VERB", "ADJ")
_FINITE = ("ROOT", "conj")


@dataclass(frozen=True)
class Swap:
    start: int
    end: int
    node: int  # the lowest that covers the span
    text: str  # in lower case
    probability: float  # the table's


@lru_cache(maxsize=50_000)
def _forms(lemma: str, pos: str) -> tuple[str, ...]:
    forms = require("lemminflect", extra="tree").getAllInflections(lemma, pos)
    return tuple(sorted({form for spellings in forms.values() for form in spellings}))


@lru_cache(maxsize=50_000)
def inflect(phrase: str, pos: str, tag: str) -> str | None:
    """Put a phrase's head into the form that a Penn tag names. None if it is not that part of speech."""
    lemminflect = require("lemminflect", extra="tree")
    words = phrase.split()
    head = 0 if pos == "VERB" else -1  # "finds out", "heart attacks"
    lemmas = lemminflect.getAllLemmas(words[head], pos).get(pos)
    forms = lemminflect.getInflection(lemmas[0], tag, inflect_oov=False) if lemmas else ()
    if not forms:
        return None
    # "be" also agrees in person and number, which the tag does not give.
    if words[head] not in forms and lemmas[0] == "be":
        return None
    words[head] = words[head] if words[head] in forms else forms[0]
    return " ".join(words)


def _options(tree: Tree, start: int, end: int, table: Table) -> Iterator[tuple[str, float]]:
    phrase = " ".join(tree.lower[start:end])
    token = tree.tokens[start]
    if end - start > 1 or token.pos not in _INFLECTED:
        yield from table.get(phrase, ())
        return
    # "An emerging view" is no verb, and a participle with no auxiliary is often a mistagged past tense.
    helped = any(tree.tokens[child].relation.startswith("aux") for child in tree.children[start])
    if token.pos == "VERB" and (
        token.relation == "amod" or (token.tag == "VBN" and token.relation in _FINITE and not helped)
    ):
        return
    # A rule for "purchased" also serves "purchases", and one for the verb never serves the noun.
    others = _forms(token.lemma, token.pos) if token.pos != "ADJ" else ()
    for form in dict.fromkeys([phrase, *others]):
        for paraphrase, probability in table.get(form, ()):
            if (inflected := inflect(paraphrase, token.pos, token.tag)) and is_easier(phrase, inflected):
                yield inflected, probability


def all_swaps(tree: Tree, table: Table) -> Iterator[Swap]:
    """Every replacement for every span that is not part of a name or of a hyphenated word."""
    free = [
        token.text.isalpha()
        and (token.text.islower() or (index == 0 and token.pos != "PROPN" and not token.entity))
        and "-" not in tree.lower[max(index - 1, 0) : index + 2]
        for index, token in enumerate(tree.tokens)
    ]
    for start in range(len(free)):
        for end in range(min(start + LONGEST, len(free)), start, -1):
            for text, probability in _options(tree, start, end, table) if all(free[start:end]) else ():
                if (node := tree.lowest_cover(start, end)) != ROOT:
                    yield Swap(start, end, node, text, probability)


def _fits(tree: Tree, swap: Swap, bigrams: BigramModel) -> bool:
    """Each new pair of neighbours must be attested, if the old pair was or the neighbour is a function word."""
    new = swap.text.split()
    lower = tree.lower
    if is_content_word(new[-1]) and new[-1] in lower[max(swap.start - 3, 0) : swap.end + 3]:  # "a town and town"
        return False
    for neighbour, old, word in ((swap.start - 1, lower[swap.start], new[0]), (swap.end, lower[swap.end - 1], new[-1])):
        if not 0 <= neighbour < len(lower) or not tree.tokens[neighbour].is_word:
            continue
        if word == lower[neighbour]:
            return False
        if lower[neighbour] in ("a", "an"):  # it is put right afterwards
            continue
        pairs = [(lower[neighbour], w) if neighbour < swap.start else (w, lower[neighbour]) for w in (old, word)]
        before, after = bigrams.log_probabilities(pairs)
        if after == -math.inf and (before > -math.inf or not is_content_word(lower[neighbour])):
            return False
        # A word that strongly expects its neighbour ("consists of") cannot give way to one that does not.
        # Few verbs take an infinitive, so "to" must be about as likely as it was.
        slack = 1.0 if tree.tokens[neighbour].tag == "TO" else 3.5
        if after < before - slack and neighbour >= swap.end:
            return False
    return True


def best_swaps(tree: Tree, table: Table, bigrams: BigramModel) -> list[Swap]:
    """The best replacement that fits for each span, without overlaps; longer spans go first."""
    chosen: list[Swap] = []
    for swap in all_swaps(tree, table):
        if (not chosen or swap.start >= chosen[-1].end) and _fits(tree, swap, bigrams):
            chosen.append(swap)
    return chosen
