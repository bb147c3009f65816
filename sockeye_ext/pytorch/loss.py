"""The complexity-weighted loss for Sockeye 3."""

from argparse import Namespace
from typing import Any

import torch
from sockeye import constants, loss, train
from torch import Tensor

from plainly_core.errors import PlainlyError
from sockeye_ext.weights import LossWeights, after_vocabularies, read_weights


class WeightedLoss(loss.CrossEntropyLoss):
    def __init__(self, weights: LossWeights, *, label_smoothing: float, label_smoothing_impl: str) -> None:
        super().__init__(label_smoothing=label_smoothing, label_smoothing_impl=label_smoothing_impl)
        self.scale = torch.from_numpy(weights.scale)
        self.shift = torch.from_numpy(weights.shift)
        self.smoothing = label_smoothing
        self.like_fairseq = label_smoothing_impl == "fairseq"

    def objective(self, logits: Tensor, labels: Tensor) -> Tensor:
        """The mean over the tokens that are not padding. `logits` is (batch, length, vocabulary)."""
        self.scale = self.scale.to(logits.device)
        self.shift = self.shift.to(logits.device)
        log_probs = (logits.float() + self.shift).log_softmax(dim=-1)
        labels = labels.long()
        # fairseq spreads the smoothing over the other words; Sockeye's two other ways, over all of them.
        share = self.smoothing / (logits.shape[-1] - self.like_fairseq)
        own = 1 - self.smoothing - share * self.like_fairseq
        losses = -own * log_probs.gather(-1, labels.unsqueeze(-1)).squeeze(-1) - share * log_probs.sum(dim=-1)
        return (losses * self.scale[labels])[labels != constants.PAD_ID].mean()

    def forward(self, logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Sockeye reports this value as perplexity. It is the unweighted loss, with the weighted one's gradient."""
        with torch.no_grad():
            plain, count = super().forward(logits, labels)
        if not logits.requires_grad:
            return plain, count
        weighted = self.objective(logits, labels)
        return plain + (weighted - weighted.detach()), count


def install(args: Namespace) -> None:
    if args.pretrained_embeddings:
        raise PlainlyError("--pretrained-embeddings is for Sockeye 1.18's LSTM; Sockeye 3 has no such model")
    if not args.complexity_weights:
        return
    for_vocabulary = read_weights(args)
    create_losses = train.create_losses

    def replace_loss(_: Any, target_vocabularies: Any) -> None:
        smoothing = {"label_smoothing": args.label_smoothing, "label_smoothing_impl": args.label_smoothing_impl}
        ours = WeightedLoss(for_vocabulary(target_vocabularies[0]), **smoothing)
        # The losses after the first are those of target factors and other side tasks.
        train.create_losses = lambda *given, **named: [ours, *create_losses(*given, **named)[1:]]

    after_vocabularies(train, replace_loss)
