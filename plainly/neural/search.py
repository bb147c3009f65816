"""Beam search with the sibling penalty, for several groups of hypotheses at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from plainly.neural.decoder import Decoder, State
from plainly_core.method.sibling import sibling_step


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...]
    score: float  # log-probability for each token, the end included


def search(
    decoder: Decoder, state: State, banned: Sequence[Sequence[int]], *, beam: int, penalty: float
) -> list[list[Hypothesis]]:
    """Give up to `beam` finished hypotheses for each group. `state` has `beam` rows a group; `banned`, a list a group.

    A hypothesis that has not ended by the state's last step is dropped, never cut short.
    """
    device = state.vocabulary.device
    forbidden = torch.stack([torch.isin(state.vocabulary, state.vocabulary.new_tensor(ids)) for ids in banned])
    finished: list[list[Hypothesis]] = [[] for _ in banned]
    # The hypotheses alive in each group. At first a group's rows are all alike, so only one counts.
    alive = {group: [((), 0.0)] + [((), -math.inf)] * (beam - 1) for group in range(len(banned))}
    for step in range(1, state.past.shape[4] - state.steps + 1):
        prefixes: list[tuple[int, ...]] = [tokens for rows in alive.values() for tokens, _ in rows]
        previous = torch.tensor([tokens[-1] if tokens else decoder.start for tokens in prefixes], device=device)
        log_probs = decoder.step(state, previous).view(len(alive), beam, -1)
        log_probs.masked_fill_(forbidden[list(alive)].unsqueeze(1), -math.inf)
        history = torch.tensor([[score for _, score in rows] for rows in alive.values()], device=device)
        best = sibling_step(log_probs, history, 2 * beam, penalty)  # at most half can end the sentence
        expansions = zip(
            best.scores.tolist(), state.vocabulary[best.tokens].tolist(), best.parents.tolist(), strict=True
        )
        survivors, parents = {}, []
        for position, (group, columns) in enumerate(zip(alive, expansions, strict=True)):
            continuing = []
            for rank, (score, token, parent) in enumerate(zip(*columns, strict=True)):
                row = position * beam + parent
                if token != decoder.end or score == -math.inf:
                    continuing.append(((*prefixes[row], token), score, row))
                elif rank < beam and len(finished[group]) < beam:
                    finished[group].append(Hypothesis(prefixes[row], score / step))
            if len(finished[group]) < beam:
                survivors[group] = [(tokens, score) for tokens, score, _ in continuing[:beam]]
                parents += [row for _, _, row in continuing[:beam]]
        if not survivors:
            break
        alive = survivors
        state.select(torch.tensor(parents, device=device))
    return [sorted(group, key=lambda hypothesis: -hypothesis.score) for group in finished]
