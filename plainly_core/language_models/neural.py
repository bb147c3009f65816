"""A small pretrained language model, for users who have trained none of their own."""

from collections.abc import Sequence

from plainly_core.running.hub import load_pretrained

DEFAULT_MODEL = "distilbert/distilgpt2"
_BATCH = 8


class NeuralModel:
    def __init__(self, name: str = DEFAULT_MODEL, *, device: str = "cpu") -> None:
        self._tokenizer, self._model = load_pretrained(name, "AutoModelForCausalLM")
        self._model.to(device)

    def log_perplexity(self, sentences: Sequence[str]) -> list[float]:
        """Text beyond the model's window is not scored."""
        import torch
        from torch.nn.utils.rnn import pad_sequence

        start = self._tokenizer.eos_token_id
        window = self._model.config.max_position_embeddings
        results: list[float] = []
        for first in range(0, len(sentences), _BATCH):
            # The closing line break makes a sentence that stops midway pay for it.
            lines = [sentence + "\n" for sentence in sentences[first : first + _BATCH]]
            encoded = self._tokenizer(lines, truncation=True, max_length=window - 1).input_ids
            ids = pad_sequence([torch.tensor([start, *row]) for row in encoded], batch_first=True, padding_value=-1)
            ids = ids.to(self._model.device)
            targets = ids[:, 1:]
            with torch.inference_mode():
                logits = self._model(ids[:, :-1].clamp(min=0)).logits
                losses = torch.nn.functional.cross_entropy(
                    logits.flatten(0, 1), targets.flatten(), ignore_index=-1, reduction="none"
                )
            results += (losses.view_as(targets).sum(dim=1) / targets.ge(0).sum(dim=1)).tolist()
        return results
