"""From a tree to compressions, and to candidate simplifications with the edits that explain them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from plainly_core.english.facts.literals import term_pattern
from plainly_core.english.tokens import tokens
from plainly_core.files import limits
from treelabel import crf
from treelabel.grammar import Constraints, constraints
from treelabel.labels import DELETE, LEAVE, PARAPHRASE
from treelabel.model import SIMPLIFY, TreeModel
from treelabel.operations import Operation, Rewrite
from treelabel.parsing import Parser
from treelabel.pruning import prune
from treelabel.realise import realise
from treelabel.swaps import Swap, best_swaps
from treelabel.tree import ROOT, Tree

_LABELLINGS = 6
_LENGTHS = 10  # at most this many different lengths among a sentence's candidates
_SWAP_CONFIDENCE = 0.003
_CUT_WEIGHT = 2.0
_CUT_COST = 0.37
_MOST_TOKENS = 3000
_CORE = ("ROOT", "nsubj", "nsubjpass", "dobj", "attr", "ccomp", "advcl", "conj", "mark", "dep", "aux", "appos")


@dataclass(frozen=True)
class Analysis:
    """A tree with the model's opinion of each token, in the order of the sentence."""

    tree: Tree
    rules: Constraints
    swaps: Sequence[Swap]
    emissions: np.ndarray  # in the order of the traversal
    marginals: np.ndarray

    @property
    def staying(self) -> np.ndarray:
        return self.marginals[:, LEAVE] + self.marginals[:, PARAPHRASE]

    def rewrite(self, kept: int, swaps: Sequence[Swap] = ()) -> Rewrite:
        tree = self.tree
        staying = self.staying
        whole = [swap for swap in swaps if all(kept >> node & 1 for node in range(swap.start, swap.end))]
        starts = tree.starts

        def operation(first: int, last: int, after: str, confidence: float) -> Operation:
            return Operation(
                starts[first], starts[last] + len(tree.tokens[last].text), after, round(float(confidence), 3)
            )

        operations = [operation(s.start, s.end - 1, s.text, self.marginals[s.node, PARAPHRASE]) for s in whole]
        words = [node for node, mark in enumerate(self.rules.is_mark) if not mark]
        for stays, group in groupby(words, lambda node: kept >> node & 1):
            if not stays and kept:
                run = list(group)
                operations.append(operation(run[0], run[-1], "", 1 - staying[run].mean()))
        chances = [staying[node] if kept >> node & 1 else 1 - staying[node] for node in words]
        score = float(np.log(np.clip(chances or [1.0], 1e-6, 1)).mean())
        text = realise(tree, self.rules.is_mark, kept, whole)
        return Rewrite(text, score, tuple(sorted(operations, key=lambda item: item.start)))


def fits(sentence: str) -> bool:
    """Decoding takes time in proportion to the square of the length."""
    return len(sentence) <= limits.SENTENCE and len(tokens(sentence)) <= _MOST_TOKENS


def _tokens_of(tree: Tree, terms: Sequence[str]) -> list[int]:
    spans = [found.span() for term in terms for found in re.finditer(term_pattern(term), tree.text, re.IGNORECASE)]
    starts = tree.starts
    return [
        n for n in range(len(tree.tokens)) if any(start < starts[n + 1] and starts[n] < end for start, end in spans)
    ]


def analyse(model: TreeModel, trees: Sequence[Tree], style: str, *, keep: Sequence[str] = ()) -> list[Analysis]:
    """`keep` holds terms that must stay. Every tree needs at least one token."""
    if not trees:
        return []
    swaps = [best_swaps(tree, model.table, model.bigrams) if style == SIMPLIFY else [] for tree in trees]
    emissions = model.emissions([model.inputs(tree, found, style) for tree, found in zip(trees, swaps, strict=True)])
    marginals = crf.forward_backward(emissions, model.weights["transitions"]).marginals
    return [
        Analysis(
            tree,
            constraints(tree, model.bigrams, strict=style == SIMPLIFY, keep=_tokens_of(tree, keep)),
            swaps[row],
            emissions[row],
            marginals[row][np.argsort(tree.order)],
        )
        for row, tree in enumerate(trees)
    ]


def choose_words(analysis: Analysis, threshold: float, rate: float | None = None) -> int:
    """The tokens to keep, as bits: those more likely than `threshold` to stay, or else a `rate` of the words."""
    gains = (analysis.staying - threshold).tolist()
    removed = analysis.marginals[:, DELETE].tolist()
    for node, head in enumerate(analysis.rules.heads):
        if head != ROOT and not analysis.rules.is_mark[node]:
            # A cut also earns the chance that a deletion begins just here. It is made when the head stays and the node
            # goes, so what it earns can be added to the one and taken from the other.
            reward = _CUT_WEIGHT * (max(removed[node] - removed[head], 0.0) - _CUT_COST)
            gains[node], gains[head] = gains[node] - reward, gains[head] + reward
    options = prune(analysis.tree, analysis.rules, gains)
    if rate is None:
        return max(options.values())[1]
    wanted = rate * max(options)
    return options[min(options, key=lambda size: (abs(size - wanted), -options[size][0]))][1]


def compress(model: TreeModel, analysis: Analysis, rate: float | None = None) -> Rewrite:
    return analysis.rewrite(choose_words(analysis, model.threshold, rate))


def _surviving(tree: Tree, labels: Sequence[int]) -> int:
    """The paper's reading of a labelling: Delete removes a whole subtree, whatever the labels inside it."""
    removed = 0
    for node, label in zip(tree.order, labels, strict=True):
        if label == DELETE and tree.tokens[node].head != ROOT:
            removed |= tree.subtrees[node]
    return (1 << len(labels)) - 1 & ~removed


def viterbi_rewrite(model: TreeModel, analysis: Analysis) -> Rewrite:
    """The paper's decoder: the best labelling, with no regard for grammar."""
    labels = crf.viterbi(analysis.emissions, model.weights["transitions"])
    chosen = {node for node, label in zip(analysis.tree.order, labels, strict=True) if label == PARAPHRASE}
    return analysis.rewrite(_surviving(analysis.tree, labels), [s for s in analysis.swaps if s.node in chosen])


def _parses_alike(cut: Tree, whole: Tree) -> bool:
    """If cutting gives a word a new part to play, the cut is ungrammatical or rests on a wrong parse."""
    new, old = (
        {(word, token.relation) for word, token in zip(tree.lower, tree.tokens, strict=True) if token.relation in _CORE}
        for tree in (cut, whole)
    )
    return new <= old


def candidates(model: TreeModel, analysis: Analysis, parser: Parser, *, shortest: float) -> list[Rewrite]:
    """The n best labellings made grammatical, and the best compressions of several lengths; with and without swaps."""
    tree = analysis.tree
    nodes = range(len(analysis.tree.tokens))
    options = prune(tree, analysis.rules, analysis.staying.tolist(), promote=False)
    sizes = sorted((size for size in options if size >= shortest * max(options)), reverse=True)
    choices = [options[size][1] for size in sizes[:: -(-len(sizes) // _LENGTHS)]]
    for _, labels in crf.n_best(analysis.emissions, model.weights["transitions"], _LABELLINGS):
        wanted = _surviving(tree, labels)
        gains = [1.0 if wanted >> node & 1 else -1.0 for node in nodes]
        nearest = prune(tree, analysis.rules, gains, promote=False)
        choices.append(max(nearest[size] for size in sizes)[1])
    choices = list(dict.fromkeys(choices))
    again = parser.parse(analysis.rewrite(kept).text for kept in choices)
    choices = [kept for kept, parsed in zip(choices, again, strict=True) if _parses_alike(parsed, tree)]
    likely = [swap for swap in analysis.swaps if analysis.marginals[swap.node, PARAPHRASE] >= _SWAP_CONFIDENCE]
    rewrites = (analysis.rewrite(kept, swaps) for kept in choices for swaps in (likely, []))
    return list({rewrite.text: rewrite for rewrite in (*rewrites, analysis.rewrite((1 << len(nodes)) - 1))}.values())
