"""Whether one sentence follows from another, by a small pretrained model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from plainly_core.english.facts.logic import is_instruction
from plainly_core.errors import PlainlyError
from plainly_core.records import Candidate
from plainly_core.running.hub import load_pretrained
from rerank.guards.asides import without_dropped_asides

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
LARGE_MODEL = "cross-encoder/nli-deberta-v3-base"
# The least probability that the source entails the candidate (it adds nothing), and the reverse (it loses nothing).
_THRESHOLDS = {"light": (0.9, 0.9), "medium": (0.9, 0.0), "strong": (0.5, 0.0)}
_INSTRUCTIONS = 0.7  # the least `coverage` for an instruction


def _skip_unused_distances(encoder: Any) -> None:
    """DeBERTa projects all 512 of its relative positions in every layer, which takes longer than a sentence does.

    Leaving out those beyond the input's length changes no result.
    """
    attentions = [layer.attention.self for layer in encoder.layer]
    if not (hasattr(encoder, "get_rel_embedding") and all(hasattr(each, "pos_ebd_size") for each in attentions)):
        return
    whole = encoder.get_rel_embedding
    middle = attentions[0].pos_ebd_size

    def narrow(_: Any, inputs: tuple[Any, ...]) -> None:
        span = min(inputs[0].shape[1], middle)
        encoder.get_rel_embedding = lambda: whole()[middle - span : middle + span]
        for attention in attentions:
            attention.pos_ebd_size = span

    encoder.register_forward_pre_hook(narrow)


def load_cross_encoder(name: str) -> tuple[Any, Any]:
    tokenizer, model = load_pretrained(name, "AutoModelForSequenceClassification")
    if model.config.model_type == "deberta-v2":
        _skip_unused_distances(model.deberta.encoder)
    return tokenizer, model


class Entailment:
    def __init__(self, name: str = DEFAULT_MODEL, *, device: str = "cpu", int8: bool = False) -> None:
        self._tokenizer, model = load_cross_encoder(name)
        if int8:
            from plainly_core.networks.int8 import quantize

            quantize(model.base_model.encoder)
        labels = {label.lower(): int(index) for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise PlainlyError(f'{name} is not an entailment model: it has no "entailment" label')
        self._model = model.to(device)
        self._label = labels["entailment"]
        self._batch = 16 if device == "cpu" else 256

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each pair, the probability that the first sentence entails the second."""
        import torch

        results = [0.0] * len(pairs)
        order = sorted(range(len(pairs)), key=lambda index: len(pairs[index][0]) + len(pairs[index][1]))
        for start in range(0, len(order), self._batch):
            rows = order[start : start + self._batch]
            premises, hypotheses = ([pairs[row][side] for row in rows] for side in (0, 1))
            batch = self._tokenizer(
                premises, hypotheses, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            with torch.inference_mode():
                found = self._model(**batch.to(self._model.device)).logits.softmax(dim=1)[:, self._label]
            for row, probability in zip(rows, found.tolist(), strict=True):
                results[row] = probability
        return results


def check_entailment(
    source: str, candidate: Candidate, model: Entailment, level: str, coverage: float | None
) -> Candidate:
    if candidate.text == source:
        return replace(candidate, scores={**candidate.scores, "entailment": 1.0})
    least, least_reverse = _THRESHOLDS[level]
    core = source
    if coverage is not None:
        core = without_dropped_asides(source, candidate.text)
        least_reverse = max(coverage, _INSTRUCTIONS) if is_instruction(source) else coverage
    forward, reverse = model.probabilities([(source, candidate.text), (candidate.text, core)])
    reasons: tuple[str, ...] = ("does not follow from the source",) if forward < least else ()
    reasons += ("leaves out too much",) if reverse < least_reverse else ()
    scores = {**candidate.scores, "entailment": forward, "reverse_entailment": reverse}
    return replace(candidate, scores=scores, rejected=reasons)
