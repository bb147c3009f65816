"""One step of beam search with the sibling penalty (Equation 1 of Kriz et al. 2019, after Li et al. 2016)."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

_FEW_SIBLINGS = 16


class Expansions(NamedTuple):
    """The surviving expansions of each source, in order of penalised score. All are (batch, k)."""

    scores: Tensor  # true log-probabilities
    penalised: Tensor
    tokens: Tensor
    parents: Tensor


def _top(log_probs: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """`topk` on the last dimension, but faster on a CPU.

    A maximum costs far less than a selection, and the k best words lie in the k groups with the best maxima.
    """
    batch, beam, vocabulary = log_probs.shape
    size = math.isqrt(vocabulary // k)
    if size < 4 or log_probs.is_cuda:
        return log_probs.topk(k, dim=2)
    groups = vocabulary // size  # group g holds the words g, g + groups, and so on
    maxima = log_probs[:, :, : size * groups].unflatten(2, (size, groups)).amax(dim=2)
    members = maxima.topk(k, dim=2, sorted=False).indices.unsqueeze(2) + groups * torch.arange(size).unsqueeze(1)
    words = torch.cat([members.flatten(2), torch.arange(size * groups, vocabulary).expand(batch, beam, -1)], dim=2)
    best, places = log_probs.gather(2, words).topk(k, dim=2)
    return best, words.gather(2, places)


def _expand(log_probs: Tensor, history: Tensor, k: int, penalty: float, siblings: int) -> tuple[Expansions, Tensor]:
    """Equation 1 over each parent's best few children. Also gives the survivors' ranks among their siblings."""
    batch, beam, _ = log_probs.shape
    best, tokens = _top(log_probs, siblings)  # (batch, beam, siblings)
    scores = best.float() + history.unsqueeze(2)
    ranks = torch.arange(1, siblings + 1, device=scores.device)
    penalised, chosen = (scores - penalty * ranks).view(batch, -1).topk(min(k, beam * siblings), dim=1)
    scores, tokens = (values.view(batch, -1).gather(1, chosen) for values in (scores, tokens))
    return Expansions(scores, penalised, tokens, parents=chosen // siblings), ranks[chosen % siblings]


def sibling_step(log_probs: Tensor, history: Tensor, k: int, penalty: float) -> Expansions:
    """Equation 1: keep the k best expansions by log-probability less `penalty` times their rank among siblings.

    `log_probs` is (batch, beam, vocabulary), for the next token; `history` is (batch, beam), for the tokens so far.
    """
    _, beam, vocabulary = log_probs.shape
    # A child ranked below k has k better siblings, so it cannot survive.
    siblings = min(k, vocabulary)
    if siblings > _FEW_SIBLINGS and beam * _FEW_SIBLINGS > k:
        found, ranks = _expand(log_probs, history, k, penalty, _FEW_SIBLINGS)
        # If no parent's last child has survived, none of its worse children would have.
        if ranks.max() < _FEW_SIBLINGS:
            return found
    return _expand(log_probs, history, k, penalty, siblings)[0]
