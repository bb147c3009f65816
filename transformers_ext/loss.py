"""The complexity-weighted loss (section 3.1.2), weighing each token of the target."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import Seq2SeqTrainer

from plainly_core.complexity.word import WordComplexity
from plainly_core.english.tokens import group_pieces
from plainly_core.errors import PlainlyError, StrPath
from plainly_core.method.loss_weights import TokenWeights, as_sentencepiece, content_words, read_complexities

_IGNORED = -100


class WeightedLoss:
    """A `compute_loss_func` for any `Trainer`. `targets` are the training labels, as ids.

    `weights` is a file from `plainly weights`; without one, the bundled model rates the targets' words. With `causal`,
    the labels are shifted as a decoder-only model's are.
    """

    def __init__(
        self,
        tokenizer: Any,
        targets: Iterable[Sequence[int]],
        *,
        alpha: float = 2.0,
        weights: StrPath | None = None,
        label_smoothing: float = 0.0,
        causal: bool = False,
    ) -> None:
        if not 0 <= alpha < math.inf:
            raise PlainlyError(f"alpha must be 0 or more, not {alpha}")
        self._smoothing = label_smoothing
        self._causal = causal
        self._symbols = _symbols(tokenizer)
        pieces = [self._pieces(map(int, target)) for target in targets]
        if weights:
            complexities = read_complexities(weights)
        else:
            content = content_words([word for word, _ in group_pieces(row, sentencepiece=True)] for row in pieces)
            complexities = dict(zip(content, WordComplexity.load()(content).tolist(), strict=True))
        self._weigh = TokenWeights.fit(complexities, alpha, pieces, sentencepiece=True)

    def _pieces(self, ids: Iterable[int]) -> list[str]:
        return [self._symbols.get(token, "▁") for token in ids]

    def __call__(self, outputs: Any, labels: Tensor, num_items_in_batch: Tensor | int | None = None) -> Tensor:
        logits = outputs["logits"].float()  # (batch, tokens, vocabulary)
        weights = logits.new_tensor([self._weigh(self._pieces(row)) for row in labels.tolist()])
        if self._causal:
            logits, labels, weights = logits[:, :-1], labels[:, 1:], weights[:, 1:]
        labels = labels.to(logits.device).flatten()
        losses = cross_entropy(logits.flatten(0, 1), labels, reduction="none", label_smoothing=self._smoothing)
        return (losses * weights.flatten()).sum() / (num_items_in_batch or labels.ne(_IGNORED).sum())


def _symbols(tokenizer: Any) -> dict[int, str]:
    """Each token as SentencePiece would write it. Special tokens are left out."""
    vocabulary = tokenizer.get_vocab()
    special = set(tokenizer.all_special_ids)
    marks_starts = any(symbol.startswith(("Ġ", "▁")) for symbol in vocabulary)

    def respelled(symbol: str) -> str:
        if marks_starts:
            return as_sentencepiece(symbol)
        return symbol[2:] if symbol.startswith("##") else "▁" + symbol

    return {token: respelled(symbol) for symbol, token in vocabulary.items() if token not in special}


class WeightedTrainer(Seq2SeqTrainer):
    """A `Seq2SeqTrainer` with that loss. It needs `processing_class`, and "labels" in `train_dataset`."""

    def __init__(
        self, *args: Any, complexity_alpha: float = 2.0, complexity_weights: StrPath | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        if self.processing_class is None or self.train_dataset is None:
            raise PlainlyError("the weighted loss needs processing_class (the tokenizer) and train_dataset")
        self.compute_loss_func = WeightedLoss(
            self.processing_class,
            (row["labels"] for row in self.train_dataset),
            alpha=complexity_alpha,
            weights=complexity_weights,
            label_smoothing=self.args.label_smoothing_factor,
            causal=not self.model.config.is_encoder_decoder,
        )

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        # Trainer hides the labels from the model, and BART would then decode its source in their place.
        if self.model.config.is_encoder_decoder and "labels" in inputs and "decoder_input_ids" not in inputs:
            inputs = {**inputs, "decoder_input_ids": self.model.prepare_decoder_input_ids_from_labels(inputs["labels"])}
        return super().compute_loss(model, inputs, *args, **kwargs)
