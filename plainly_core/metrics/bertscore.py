"""BERTScore (Zhang et al. 2020), with no weighting by rarity and no rescaling."""

from collections.abc import Sequence
from typing import Any

from plainly_core.running.hub import load_pretrained

MODEL = "FacebookAI/roberta-base"
_LAYERS = 10  # the authors' choice for this model


class BertScore:
    def __init__(self, *, device: str = "cpu") -> None:
        self._tokenizer, model = load_pretrained(MODEL, "AutoModel")
        model.encoder.layer = model.encoder.layer[:_LAYERS]
        self._model = model.to(device)

    def _vectors(self, texts: Sequence[str]) -> list[Any]:
        import torch

        stripped = [text.strip() for text in texts]
        batch = self._tokenizer(stripped, padding=True, truncation=True, max_length=512, return_tensors="pt")
        with torch.inference_mode():
            states = torch.nn.functional.normalize(self._model(**batch.to(self._model.device)).last_hidden_state, dim=2)
        return [row[:length] for row, length in zip(states, batch.attention_mask.sum(dim=1).tolist(), strict=True)]

    def __call__(self, output: str, references: Sequence[str]) -> tuple[float, float, float]:
        """Precision, recall and F1, each the best over the references."""
        filled = [reference for reference in references if reference.strip()]
        if not (output.strip() and filled):
            return 0.0, 0.0, 0.0
        own, *others = self._vectors([output, *filled])
        rows = []
        for other in others:
            # The marks of start and end may be matched, but are not counted.
            similarity = own @ other.T
            precision = similarity[1:-1].amax(dim=1).mean().item()
            recall = similarity[:, 1:-1].amax(dim=0).mean().item()
            rows.append((precision, recall, 2 * precision * recall / (precision + recall)))
        precision, recall, f1 = map(max, zip(*rows, strict=True))
        return precision, recall, f1
