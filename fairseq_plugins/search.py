"""Search strategies: the sibling penalty (section 3.2), and keeping out placeholders that the source lacks."""

import math
from typing import Any

import torch
from fairseq.search import BeamSearch
from torch import Tensor

from plainly_core.method.placeholders import PLACEHOLDER
from plainly_core.method.sibling import sibling_step


class SiblingSearch(BeamSearch):
    """Equation 1. The penalty decides which hypotheses survive, and their scores stay true log-probabilities.

    With `accumulate` the penalty stays in the running score, as with fairseq's `--diversity-rate`.
    """

    def __init__(self, dictionary: Any, penalty: float, *, accumulate: bool = False) -> None:
        super().__init__(dictionary)
        self.penalty = penalty
        self.accumulate = accumulate

    def step(self, step: int, lprobs: Tensor, scores: Tensor, *context: Any) -> tuple[Tensor, Tensor, Tensor]:
        # The first step has one parent, so the penalty cannot change the order.
        if step == 0:
            return super().step(step, lprobs, scores)
        _, beam, vocabulary = lprobs.shape
        # fairseq wants twice the beam, since up to half may end the sentence; one less than all keeps out padding.
        k = min(2 * beam, beam * vocabulary - 1)
        best = sibling_step(lprobs, scores[:, :, step - 1], k, self.penalty)
        return best.penalised if self.accumulate else best.scores, best.tokens, best.parents


def forbid_foreign_placeholders(generator: Any, dictionary: Any, source_dictionary: Any) -> None:
    """Make a SequenceGenerator unable to write `PERSON@2` for a source that has no such placeholder.

    It wraps the generator's two methods in place, so that it works with whichever search strategy was chosen.
    """
    names = [symbol for symbol in dictionary.symbols if PLACEHOLDER.fullmatch(symbol)]
    if not names:
        return
    columns = torch.tensor([dictionary.index(name) for name in names])
    in_source = torch.tensor([source_dictionary.indices.get(name, -1) for name in names])
    generate = generator.generate
    search_step = generator.search.step
    bias = torch.empty(0)  # (batch, placeholders): 0 or -inf

    def generate_with_bias(models: Any, sample: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        nonlocal bias, columns
        source = sample["net_input"]["src_tokens"]
        present = (source.unsqueeze(2) == in_source.to(source.device)).any(dim=1)
        bias = torch.where(present, 0.0, -math.inf)
        columns = columns.to(source.device)
        # Without ids, fairseq tells the search which rows of the batch are still unfinished.
        return generate(models, {key: value for key, value in sample.items() if key != "id"}, *args, **kwargs)

    def step_with_bias(step: int, lprobs: Tensor, scores: Tensor, tokens: Tensor, rows: Tensor) -> Any:
        lprobs[:, :, columns] += bias[rows].unsqueeze(1)
        return search_step(step, lprobs, scores, tokens, rows)

    generator.generate = generate_with_bias
    generator.search.step = step_with_bias


def mend_ngram_blocking(generator: Any) -> None:
    """Without its CUDA extension, fairseq 0.12.3 takes the padding for the latest tokens, and so blocks nothing."""

    def without_padding(_: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        tokens, *others, step = inputs
        return tokens[:, : step + 1], *others, step

    blocker = generator.repeat_ngram_blocker
    if blocker is not None and not blocker.use_extension:
        blocker.register_forward_pre_hook(without_padding)
