"""The complexity-weighted loss (section 3.1.2)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq.criterions import register_criterion
from fairseq.criterions.label_smoothed_cross_entropy import (
    LabelSmoothedCrossEntropyCriterion,
    LabelSmoothedCrossEntropyCriterionConfig,
    label_smoothed_nll_loss,
)
from fairseq.dataclass import ChoiceEnum
from omegaconf import II
from torch import Tensor

from fairseq_plugins.command import exit_on_bad_input
from plainly_core.errors import PlainlyError
from plainly_core.files.textio import parse_object, read_lines
from plainly_core.method.loss_weights import (
    TokenWeights,
    as_sentencepiece,
    is_numbered,
    read_complexities,
    vocabulary_log_weights,
)

_Mode: Any = ChoiceEnum(["token", "paper"])


@dataclass
class ComplexityWeightedConfig(LabelSmoothedCrossEntropyCriterionConfig):
    complexity_weights: str = field(
        default="", metadata={"help": "word<TAB>complexity file, as written by `plainly weights`"}
    )
    complexity_alpha: float = field(
        default=2.0, metadata={"help": "how strongly easy words are favoured; 0 is plain cross-entropy"}
    )
    complexity_mode: _Mode = field(
        default="token",
        metadata={"help": "token: weigh each reference token's loss; paper: Algorithm 2 as it is written"},
    )
    complexity_pieces: str = field(
        default="", metadata={"help": "GPT-2's encoder.json, for a dictionary of numbered pieces such as BART's"}
    )
    train_subset: str = II("dataset.train_subset")


def _spelled(symbols: list[str], pieces: str) -> list[str]:
    if pieces:
        names = {str(number): piece for piece, number in parse_object("".join(read_lines(pieces)), pieces).items()}
        symbols = [names.get(symbol, symbol) for symbol in symbols]
    if is_numbered(symbols):
        raise PlainlyError("this dictionary holds numbered pieces; give GPT-2's encoder.json as --complexity-pieces")
    return list(map(as_sentencepiece, symbols))


@register_criterion("complexity_weighted_cross_entropy", dataclass=ComplexityWeightedConfig)
class ComplexityWeightedCrossEntropy(LabelSmoothedCrossEntropyCriterion):
    """Logs the weighted objective as `loss`, and the model's ordinary cross-entropy as `nll_loss`."""

    def __init__(self, cfg: ComplexityWeightedConfig, task: Any) -> None:
        super().__init__(task, cfg.sentence_avg, cfg.label_smoothing, cfg.ignore_prefix_size, cfg.report_accuracy)
        self.token_weights: TokenWeights | None = None
        # Not a buffer: --fp16 would halve it, and checkpoints would store it.
        self.log_weights: Tensor | None = None
        with exit_on_bad_input():
            if not cfg.complexity_weights:
                raise PlainlyError("give --complexity-weights FILE; `plainly weights` writes one")
            if not 0 <= cfg.complexity_alpha < math.inf:
                raise PlainlyError(f"--complexity-alpha must be 0 or more, not {cfg.complexity_alpha}")
            complexities = read_complexities(cfg.complexity_weights)
            self.symbols = _spelled(task.target_dictionary.symbols, cfg.complexity_pieces)
            if str(cfg.complexity_mode) == "paper":
                weights = vocabulary_log_weights(self.symbols, complexities, cfg.complexity_alpha)
                self.log_weights = torch.from_numpy(weights)
            else:
                self.token_weights = TokenWeights.fit(
                    complexities,
                    cfg.complexity_alpha,
                    self._training_targets(cfg.train_subset),
                    sentencepiece=any(symbol.startswith("▁") for symbol in self.symbols),
                )

    def _training_targets(self, split: str) -> Iterator[list[str]]:
        # fairseq builds the criterion before it loads the training data.
        if split not in self.task.datasets:
            self.task.load_dataset(split, combine=True)
        dataset = self.task.dataset(split)
        for index in range(len(dataset)):
            yield [self.symbols[token] for token in dataset[index]["target"].tolist()]

    def _token_losses(self, log_probs: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """With and without smoothing, each (tokens, 1). fairseq sums over the vocabulary even when it need not."""
        if self.eps:
            return label_smoothed_nll_loss(log_probs, target, self.eps, self.padding_idx, reduce=False)
        loss = torch.nn.functional.nll_loss(log_probs, target, ignore_index=self.padding_idx, reduction="none")
        return loss.unsqueeze(1), loss.unsqueeze(1)

    def compute_loss(self, model: Any, net_output: Any, sample: Any, reduce: bool = True) -> tuple[Tensor, Tensor]:
        # (tokens, vocabulary) and (tokens,). fairseq's softmax is in float32 whatever the model's precision.
        log_probs, target = self.get_lprobs_and_target(model, net_output, sample)
        loss, nll_loss = self._token_losses(log_probs, target)
        if self.log_weights is not None:
            self.log_weights = self.log_weights.to(log_probs.device)
            reweighted = (log_probs + self.log_weights).log_softmax(dim=-1)  # Algorithm 2, line 10
            loss, _ = self._token_losses(reweighted, target)
        elif self.token_weights is not None:
            rows = model.get_targets(sample, net_output).tolist()
            weights = [self.token_weights([self.symbols[token] for token in row]) for row in rows]
            loss = loss * loss.new_tensor(weights)[:, self.ignore_prefix_size :].reshape(-1, 1)
        return (loss.sum(), nll_loss.sum()) if reduce else (loss, nll_loss)
