"""Labelled trees from compressions, and from complex-simple pairs."""

from collections.abc import Iterable, Sequence

import numpy as np

from plainly_core.corpora.filtering import PairFilter, select_pairs
from plainly_core.corpora.pairs import Pair
from treelabel.corpus import Triple
from treelabel.labels import Example, kept_tokens, swaps_made
from treelabel.model import SIMPLIFY
from treelabel.parsing import Parser
from treelabel.swaps import all_swaps
from treelabel.tables import Table
from treelabel.tree import Tree


def label(triples: Sequence[Triple], trees: Iterable[Tree], parser: Parser, table: Table, style: str) -> list[Example]:
    """For a pair, the simple side is both the compression and the headline, and what it rewords is not deleted."""
    examples = []
    for triple, tree in zip(triples, trees, strict=True):
        kept = kept_tokens(tree, parser.split(triple.compression), rewritten=style == SIMPLIFY)
        swaps = swaps_made(tree, all_swaps(tree, table), parser.split(triple.headline)) if triple.headline else []
        examples.append(Example(tree, kept, swaps, style))
    return examples


def from_pairs(pairs: Sequence[Pair], limit: int, *, seed: int = 1) -> list[Triple]:
    """A sample of the pairs that deleting and swapping could nearly explain."""
    close = select_pairs(pairs, PairFilter(length_ratio=(0.4, 1.0), min_overlap=0.7)) if pairs else []
    rows = sorted(np.random.RandomState(seed).permutation(len(close))[:limit])
    return [Triple(close[row].source, close[row].target or "", close[row].target or "") for row in rows]
