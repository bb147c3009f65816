"""The sibling penalty for Sockeye 1.18."""

from argparse import Namespace
from typing import Any

import mxnet as mx
from sockeye import constants, inference

from sockeye_ext.placeholders import ForeignPlaceholders


def top_siblings(
    costs: Any, offset: Any, beam: int, penalty: float, *, accumulate: bool = False
) -> tuple[Any, Any, Any]:
    """Equation 1 in the terms of Sockeye's TopK: costs are (batch * beam, vocabulary), and lower is better."""
    siblings = min(beam, costs.shape[1])
    best, words = mx.nd.topk(costs, axis=1, k=siblings, ret_typ="both", is_ascend=True, dtype="int32")
    penalised = best + penalty * mx.nd.arange(1, siblings + 1, ctx=costs.context)
    # Places among each source's beam * siblings expansions, then among the whole batch's
    chosen = mx.nd.topk(penalised.reshape((-1, beam * siblings)), axis=1, k=beam, is_ascend=True, dtype="int32")
    places = chosen.reshape((-1,)) + offset * siblings
    words, best, penalised = (array.reshape((-1,)).take(places) for array in (words, best, penalised))
    # A finished hypothesis goes on with padding, and its score is final.
    kept = mx.nd.where(words == constants.PAD_ID, best, penalised) if accumulate else best
    return places / siblings, words, kept.reshape((-1, 1))


def install(args: Namespace) -> None:
    class Translator(inference.Translator):
        def __init__(self, *given: Any, **named: Any) -> None:
            super().__init__(*given, **named)
            self._foreign = ForeignPlaceholders(self.source_vocabs[0], self.vocab_target)
            self._stock_top: Any = self._top  # type: ignore[has-type]
            if self.sample is None:
                self._top = self._our_top

        def _beam_search(self, source: Any, *given: Any, **named: Any) -> Any:
            bans = self._foreign.costs(source[:, :, 0].asnumpy(), self.beam_size)
            self._first = True
            self._bans = None if bans is None else mx.nd.array(bans, ctx=self.context)
            return super()._beam_search(source, *given, **named)

        def _our_top(self, costs: Any, offset: Any) -> tuple[Any, Any, Any]:
            if self._bans is not None and self._bans.shape == costs.shape:  # --restrict-lexicon renumbers the words
                costs = costs + self._bans
            first = self._first
            self._first = False
            # The first step has one parent, so the penalty cannot change the order.
            if first or not args.sibling_penalty:
                return self._stock_top(costs, offset)
            return top_siblings(costs, offset, self.beam_size, args.sibling_penalty, accumulate=args.sibling_accumulate)

    inference.Translator = Translator
