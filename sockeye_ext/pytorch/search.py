"""The sibling penalty for Sockeye 3."""

from argparse import Namespace
from typing import Any

import torch
from sockeye import beam_search, constants, inference
from torch import Tensor

from plainly_core.method.sibling import sibling_step
from sockeye_ext.placeholders import ForeignPlaceholders


def top_siblings(
    costs: Tensor, beam: int, penalty: float, *, accumulate: bool = False
) -> tuple[Tensor, Tensor, Tensor]:
    """Equation 1 in the terms of Sockeye's TopK: costs are (batch * beam, vocabulary), and lower is better."""
    scores = -costs.view(-1, beam, costs.shape[1])
    best = sibling_step(scores, scores.new_zeros(scores.shape[:2]), beam, penalty)
    # A finished hypothesis goes on with padding, and its score is final.
    kept = torch.where(best.tokens == constants.PAD_ID, best.scores, best.penalised) if accumulate else best.scores
    return best.parents.view(-1), best.tokens.view(-1), -kept.view(-1, 1).to(costs.dtype)


class _Top(torch.nn.Module):
    """Stands in for Sockeye's traced TopK. It is not traced, so it may keep state between steps."""

    def __init__(self, translator: Any, stock: torch.nn.Module, args: Namespace) -> None:
        super().__init__()
        self.stock = stock
        self.args = args
        self.beam = translator.beam_size
        self.foreign = ForeignPlaceholders(translator.source_vocabs[0], translator.vocab_targets[0])
        self.first = True
        self.bans: Tensor | None = None

    def begin(self, _: Any, inputs: tuple[Any, ...]) -> None:
        source = inputs[0]  # (batch, length, factors)
        bans = self.foreign.costs(source[:, :, 0].cpu().numpy(), self.beam)
        self.first = True
        self.bans = None if bans is None else torch.from_numpy(bans).to(source.device)

    def forward(self, costs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        if self.bans is not None and self.bans.shape == costs.shape:  # --restrict-lexicon renumbers the words
            costs = costs + self.bans.to(costs.dtype)
        first = self.first
        self.first = False
        # The first step has one parent, so the penalty cannot change the order.
        if first or not self.args.sibling_penalty:
            return self.stock(costs)
        return top_siblings(costs, self.beam, self.args.sibling_penalty, accumulate=self.args.sibling_accumulate)


def install(args: Namespace) -> None:
    class Translator(inference.Translator):
        def __init__(self, *given: Any, **named: Any) -> None:
            super().__init__(*given, **named)
            search = self._search
            if isinstance(search, beam_search.BeamSearch) and search._top is not None:  # not --greedy or --sample
                search._traced_top = _Top(self, search._top, args)
                search.register_forward_pre_hook(search._traced_top.begin)

    inference.Translator = Translator
