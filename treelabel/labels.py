"""Deriving a label for each node from a sentence's compression and headline (section 2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from treelabel.swaps import Swap
from treelabel.tree import ROOT, Tree

# The paper's three labels, and one more for the CRF: a word that goes although some of its dependents stay,
# as "said" does when "Police said a man died" becomes "A man died".
LEAVE, DELETE, PARAPHRASE, BYPASS = range(4)
NAMES = ("Leave", "Delete", "Paraphrase")

_QUOTES = str.maketrans("“”‘", '""\'')


@dataclass(frozen=True)
class Example:
    tree: Tree
    kept: Sequence[bool]
    swaps: Sequence[Swap]  # those that were made
    style: str


def kept_tokens(tree: Tree, output: Sequence[str], *, rewritten: bool = False) -> list[bool]:
    """Which tokens an output, as lower-case tokens, has kept. With `rewritten`, a short replaced stretch counts too."""
    source, target = ([word.translate(_QUOTES) for word in side] for side in (tree.lower, output))
    kept = [False] * len(source)
    unmatched: list[str] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, source, target, autojunk=False).get_opcodes():
        new = target[new_start:new_end]
        swapped = rewritten and any(map(str.isalpha, new)) and end - start <= len(new) + 1
        if kind == "equal" or swapped:
            kept[start:end] = [True] * (end - start)
        else:
            unmatched += new
    # Now and then an output reorders its words.
    for index, word in enumerate(source):
        if not kept[index] and word in unmatched and tree.tokens[index].is_word:
            unmatched.remove(word)
            kept[index] = True
    return kept


def swaps_made(tree: Tree, swaps: Iterable[Swap], headline: Sequence[str]) -> list[Swap]:
    """The swaps whose paraphrase the headline has, in place of their phrase."""
    text = f" {' '.join(headline)} "
    source = f" {' '.join(tree.lower)} "
    return [
        swap
        for swap in swaps
        if text.count(f" {swap.text} ") > source.count(f" {swap.text} ")
        and f" {' '.join(tree.lower[swap.start : swap.end])} " not in text
    ]


def token_labels(kept: Sequence[bool], swaps: Iterable[Swap]) -> list[int]:
    labels = [LEAVE if stays else DELETE for stays in kept]
    for swap in swaps:
        labels[swap.start : swap.end] = [PARAPHRASE] * (swap.end - swap.start)
    return labels


def states(tree: Tree, kept: Sequence[bool], swaps: Sequence[Swap]) -> list[int]:
    """What the CRF learns. Delete marks every node of a removed subtree, since an operation covers all of it."""
    staying = sum(1 << node for node, label in enumerate(token_labels(kept, swaps)) if label != DELETE)
    labels = [
        LEAVE if staying >> node & 1 else BYPASS if subtree & staying else DELETE
        for node, subtree in enumerate(tree.subtrees)
    ]
    for swap in swaps:
        labels[swap.node] = PARAPHRASE
    return labels


def node_labels(tree: Tree, kept: Sequence[bool], swaps: Sequence[Swap]) -> list[int]:
    """The paper's labels: Delete on the highest node of each removed subtree, Paraphrase on a span's lowest cover."""
    labels = states(tree, kept, swaps)
    return [
        LEAVE if label == BYPASS or (token.head != ROOT and labels[token.head] == DELETE) else label
        for token, label in zip(tree.tokens, labels, strict=True)
    ]
