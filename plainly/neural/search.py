"""Searching for rewrites that mostly copy their source, which therefore serves as a draft."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from plainly.neural.bart import TokenTree
from plainly_core.method.sibling import sibling_step

_REJOINED = 3  # tokens of the source in a row, after which an edit is over
_SKIPPED_FOR_A_TOKEN = 8
_LONGEST_EDIT = 16
_DRAFT = 6
_HEAD_START = 2.3


@dataclass(frozen=True)
class Branch:
    """A rewrite that copies the source's first `start` tokens and then writes `tokens`."""

    start: int
    tokens: tuple[int, ...]
    node: int  # the one before its last token, which is yet to be read
    score: float  # the log-probability of `tokens`

    def place(self, source: Sequence[int]) -> tuple[int, int]:
        """The run of the source that it ends with: where that ends, and its length. A far run must be longer."""
        best = (self.start, 0)
        best_fit = -math.inf
        for end in range(self.start + 1, len(source) + 1):
            most = min(len(self.tokens), end - self.start)
            run = 0
            while run < most and source[end - 1 - run] == self.tokens[-1 - run]:
                run += 1
            fit = run - max(0, end - self.start - len(self.tokens)) / _SKIPPED_FOR_A_TOKEN
            if run and fit > best_fit:
                best = (end, run)
                best_fit = fit
        return best

    def has_rejoined(self, source: Sequence[int]) -> bool:
        return self.place(source)[1] >= _REJOINED

    def whole(self, tree: TokenTree) -> list[int]:
        """Its tokens, with the source's before and after them."""
        if self.tokens[-1] == tree.end:
            return [*tree.source[: self.start], *self.tokens[:-1]]
        return [*tree.source[: self.start], *self.tokens, *tree.source[self.place(tree.source)[0] :]]


def departures(
    tree: TokenTree, opening: int, *, beam: int, floor: float, penalty: float, favoured: int = -1
) -> list[Branch]:
    """The likeliest ways to leave the source and come back to it, each with a log-probability of at least `floor`.

    One pass gives the odds of leaving the source at every place. The sibling penalty (Kriz et al., Equation 1)
    then spreads the beam over those places, so that it is not spent on synonyms of one word. A branch that begins
    with the token `favoured` has a head start, which does not stay in its score.
    """
    nodes = [opening, *tree.add(opening, tree.source)]
    log_probs = tree.read(nodes)
    copied = np.searchsorted(tree.vocabulary, [*tree.source, tree.end])
    log_probs[range(len(nodes)), copied] = -math.inf
    log_probs[:, torch.from_numpy(tree.vocabulary == favoured)] += _HEAD_START
    alive = [Branch(start, (), node, 0.0) for start, node in enumerate(nodes)]
    finished: list[Branch] = []
    for _ in range(_LONGEST_EDIT):
        history = torch.tensor([[branch.score for branch in alive]])
        best = sibling_step(log_probs[None], history, beam - len(finished), penalty)
        parents = alive
        alive = []
        scores, columns, rows = (part[0].tolist() for part in (best.scores, best.tokens, best.parents))
        for score, column, row in zip(scores, columns, rows, strict=True):
            if score < floor:
                continue
            parent = parents[row]
            token = int(tree.vocabulary[column])
            branch = Branch(parent.start, (*parent.tokens, token), nodes[row], score)
            over = token == tree.end or branch.has_rejoined(tree.source)
            (finished if over else alive).append(branch)
        if not alive:
            break
        nodes = [tree.add(branch.node, branch.tokens[-1:])[0] for branch in alive]
        log_probs = tree.read(nodes)
    return [replace(b, score=b.score - _HEAD_START) if b.tokens[0] == favoured else b for b in finished]


def _likeliest(tree: TokenTree, nodes: Sequence[int]) -> dict[int, tuple[int, float]]:
    """The best token to follow each node, with its log-probability."""
    scores, columns = tree.read(nodes).max(dim=1)
    tokens = tree.vocabulary[columns.numpy()].tolist()
    return {node: (token, score) for node, token, score in zip(nodes, tokens, scores.tolist(), strict=True)}


def _draft(branch: Branch, source: Sequence[int]) -> list[int]:
    end, run = branch.place(source)
    return list(source[end : end + min(_DRAFT, 2 * run)])


def continue_greedily(
    tree: TokenTree, branches: Sequence[Branch], enough: Callable[[Branch], bool] = lambda _: False
) -> list[Branch]:
    """Write on to the end of the sentence, or until a branch has `enough`. One that runs on too long is dropped.

    Each pass also reads the source's next tokens, and keeps as many of them as the model would have written.
    """
    longest = len(tree.source) * 3 // 2 + 8
    alive = list(branches)
    finished = []
    while True:
        finished += [branch for branch in alive if branch.tokens[-1] == tree.end or enough(branch)]
        alive = [branch for branch in alive if branch not in finished and branch.start + len(branch.tokens) < longest]
        if not alive:
            return finished
        drafts = [_draft(branch, tree.source) for branch in alive]
        runs = [tree.add(b.node, [b.tokens[-1], *draft]) for b, draft in zip(alive, drafts, strict=True)]
        best = _likeliest(tree, [node for run in runs for node in run])
        for number, (run, draft) in enumerate(zip(runs, drafts, strict=True)):
            for node, expected in zip(run, [*draft, None], strict=True):
                token, score = best[node]
                branch = alive[number]
                alive[number] = replace(branch, tokens=(*branch.tokens, token), node=node, score=branch.score + score)
                if token != expected:
                    break


def rewrites(tree: TokenTree, openings: Sequence[int]) -> list[Branch]:
    """The greedy rewrite from each opening."""
    firsts = _likeliest(tree, openings).items()
    return continue_greedily(tree, [Branch(0, (token,), node, score) for node, (token, score) in firsts])
