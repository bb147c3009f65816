"""One step of beam search with the sibling penalty (Equation 1 of Kriz et al. 2019, after Li et al. 2016)."""

from typing import NamedTuple

import torch
from torch import Tensor


class Expansions(NamedTuple):
    """The surviving expansions of each source, in order of penalised score. All are (batch, k)."""

    scores: Tensor  # true log-probabilities
    penalised: Tensor
    tokens: Tensor
    parents: Tensor


def sibling_step(log_probs: Tensor, history: Tensor, k: int, penalty: float) -> Expansions:
    """Equation 1: keep the k best expansions by log-probability less `penalty` times their rank among siblings.

    `log_probs` is (batch, beam, vocabulary), for the next token; `history` is (batch, beam), for the tokens so far.
    """
    batch, beam, vocabulary = log_probs.shape
    # A child ranked below k has k better siblings, so it cannot survive.
    siblings = min(k, vocabulary)
    best, tokens = log_probs.topk(siblings, dim=2)  # (batch, beam, siblings)
    scores = best.float() + history.unsqueeze(2)
    ranks = torch.arange(1, siblings + 1, device=scores.device)
    penalised, chosen = (scores - penalty * ranks).view(batch, -1).topk(min(k, beam * siblings), dim=1)
    return Expansions(
        scores=scores.view(batch, -1).gather(1, chosen),
        penalised=penalised,
        tokens=tokens.view(batch, -1).gather(1, chosen),
        parents=chosen // siblings,
    )
