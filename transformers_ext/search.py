"""The sibling penalty (Equation 1) in the beam search of `generate`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from plainly_core.errors import PlainlyError
from plainly_core.method.sibling import sibling_step


@contextmanager
def sibling_penalty(model: Any, penalty: float) -> Iterator[None]:
    """Within the block, the penalty decides which hypotheses survive. Their scores stay true log-probabilities.

    A logits processor could not do that, since what it adds stays in the running score.
    """
    if not 0 <= penalty < math.inf:
        raise PlainlyError(f"the penalty must be 0 or more, not {penalty}")
    model = model.get_base_model() if hasattr(model, "get_base_model") else model
    expand = model._get_top_k_continuations
    keep = model._get_running_beams_for_next_iteration
    steps = 0

    def expand_with_penalty(accumulated_log_probs: Tensor, **state: Any) -> tuple[Tensor, Tensor, Tensor]:
        nonlocal steps
        steps += 1
        if state["do_sample"]:
            raise PlainlyError("the sibling penalty is for beam search without sampling")
        totals = accumulated_log_probs.view(state["batch_size"], state["num_beams"], -1)
        best = sibling_step(totals, totals.new_zeros(totals.shape[:2]), state["beams_to_keep"], penalty)
        # The stock method does the bookkeeping. It is shown only the survivors, in our order.
        shown = torch.full_like(accumulated_log_probs, -math.inf)
        shown.scatter_(1, best.parents * totals.shape[2] + best.tokens, _falling(best.scores))
        _, sequences, beams = expand(accumulated_log_probs=shown, **state)
        return best.scores, sequences, beams

    def keep_in_order(topk_log_probs: Tensor, **state: Any) -> tuple[Tensor, Tensor, Tensor]:
        sequences, places, beams = keep(topk_log_probs=_falling(topk_log_probs), **state)
        is_running = places > -topk_log_probs.shape[1]
        scores = topk_log_probs.gather(1, (-places * is_running).long())
        return sequences, torch.where(is_running, scores, places), beams

    model._get_top_k_continuations = expand_with_penalty
    model._get_running_beams_for_next_iteration = keep_in_order
    try:
        yield
    finally:
        del model._get_top_k_continuations, model._get_running_beams_for_next_iteration
    if not steps:
        raise PlainlyError("the sibling penalty was not used: call generate with num_beams above 1")


def _falling(like: Tensor) -> Tensor:
    """0, -1, -2 and so on, in each row."""
    return -torch.arange(like.shape[1], dtype=like.dtype, device=like.device).expand_as(like)
