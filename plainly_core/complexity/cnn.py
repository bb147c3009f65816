"""Sentence complexity by a convolutional network: Kim 2014, made a regression (section 3.3)."""

import copy
import logging
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from plainly_core.complexity.labels import Agreement, Rated, agreement, baseline, columns
from plainly_core.english.lexicon import is_content_word, syllables, zipf
from plainly_core.english.tokens import tokens, words
from plainly_core.errors import StrPath
from plainly_core.files.vectors import read_vectors
from plainly_core.method.loss_weights import HARDEST
from plainly_core.storage import BUNDLED_MODELS, Format

logger = logging.getLogger(__name__)

_FORMAT = Format("plainly-sentence-complexity", 1)
_WIDTHS = (3, 4, 5)
_FILTERS = 100
_FEATURES = 7
_PADDING = 0
_UNKNOWN = 1
_BATCH = 50

_Encoded = tuple[Tensor, Tensor]  # word ids (length,), features (length, _FEATURES)


@lru_cache(maxsize=100_000)
def _token_features(token: str) -> tuple[float, ...]:
    """What is known of any word. A few thousand rated sentences cannot teach this through embeddings alone."""
    word = token.lower()
    if not word.isalpha():
        return (0.0, 0.0, 0.0, 0.0, 0.0, float(word[0].isdigit()))
    rarity = (5.0 - zipf(word)) / 1.5
    return (rarity, (len(word) - 5) / 3, syllables(word) - 1.5, token[0].isupper(), is_content_word(word), 0.0)


class SentenceComplexity(nn.Module):
    def __init__(self, vocabulary: Sequence[str], size: int) -> None:
        super().__init__()
        self.ids = {word: index for index, word in enumerate(vocabulary, start=2)}
        self.embedding = nn.Embedding(len(vocabulary) + 2, size, padding_idx=_PADDING)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(size + _FEATURES, _FILTERS, width, padding=width - 1) for width in _WIDTHS
        )
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(_FILTERS * len(_WIDTHS), 1)

    def encode(self, sentence: str) -> _Encoded:
        found = tokens(sentence) or ["."]
        ids = [self.ids.get(token.lower(), _UNKNOWN) for token in found]
        # The position is a feature because max-pooling cannot otherwise see how long a sentence is.
        features = [(*_token_features(token), min(at, 60) / 15) for at, token in enumerate(found)]
        return torch.tensor(ids), torch.from_numpy(np.array(features, dtype=np.float32))

    def forward(self, batch: Sequence[_Encoded]) -> Tensor:
        device = self.output.weight.device
        ids, features = (pad_sequence(list(part), batch_first=True).to(device) for part in zip(*batch, strict=True))
        inputs = torch.cat([self.dropout(self.embedding(ids)), features], dim=2).transpose(1, 2)
        lengths = ids.ne(_PADDING).sum(dim=1, keepdim=True)
        pooled = []
        for width, convolution in zip(_WIDTHS, self.convolutions, strict=True):
            maps = convolution(inputs).relu()  # (batch, filters, length + width - 1)
            # Windows of nothing but padding would make a score depend on the rest of the batch.
            real = torch.arange(maps.shape[2], device=device) < lengths + width - 1
            pooled.append((maps * real.unsqueeze(1)).amax(dim=2))
        return self.output(self.dropout(torch.cat(pooled, dim=1))).squeeze(1)

    @torch.inference_mode()
    def predict(self, sentences: Sequence[str]) -> np.ndarray:
        self.eval()
        scores = np.zeros(len(sentences))
        for start in range(0, len(sentences), _BATCH):
            batch = [self.encode(sentence) for sentence in sentences[start : start + _BATCH]]
            scores[start : start + _BATCH] = self(batch).cpu().numpy()
        return scores.clip(0.0, HARDEST)

    def save(self, path: StrPath) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        _FORMAT.save(path, arrays, {"vocabulary": list(self.ids)})

    @classmethod
    def load(cls, path: StrPath | None = None) -> "SentenceComplexity":
        """Load a stored model, or the bundled one."""
        with _FORMAT.open(path or BUNDLED_MODELS / "sentence-complexity.safetensors") as (arrays, fields):
            model = cls(fields["vocabulary"], arrays["embedding.weight"].shape[1])
            model.load_state_dict({name: torch.tensor(arrays[name]) for name in model.state_dict()})
        return model.eval()


def _new_model(sentences: Sequence[str], vectors: StrPath | None) -> SentenceComplexity:
    """With pretrained vectors the embeddings stay fixed (Kim's "static" model), so unseen words can use theirs."""
    counts = Counter(token.lower() for sentence in sentences for token in tokens(sentence))
    if not vectors:
        model = SentenceComplexity([word for word, count in counts.most_common(30_000) if count >= 3], 32)
        model.embedding.weight.data.mul_(0.1)
        return model
    from sklearn.decomposition import PCA
    from wordfreq import top_n_list

    known = read_vectors(vectors, {word for word, _ in counts.most_common(30_000)} | set(top_n_list("en", 20_000)))
    matrix = np.array(list(known.values()))
    # Fewer dimensions keep the stored model small and, on small training sets, fit no worse.
    if min(matrix.shape) > 48:
        matrix = PCA(48, svd_solver="full").fit_transform(matrix)
    model = SentenceComplexity(list(known), matrix.shape[1])
    model.embedding.requires_grad_(False)
    model.embedding.weight[_UNKNOWN] = 0.0
    model.embedding.weight[2:] = torch.tensor(0.5 * matrix / matrix.std())
    return model


def train_sentence_complexity(
    train: Rated, valid: Rated, *, vectors: StrPath | None = None, epochs: int = 15, seed: int = 1, device: str = "cpu"
) -> SentenceComplexity:
    """Minimise squared error, and keep the epoch that does best on `valid`."""
    sentences, labels = columns(train)
    valid_sentences, valid_labels = columns(valid)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        model = _new_model(sentences, vectors).to(device)
        model.output.bias.data.fill_(labels.mean())
        encoded = [model.encode(sentence) for sentence in sentences]
        targets = torch.tensor(labels).float()
        optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.05, epochs)
        best_error = np.inf
        best = model.state_dict()
        for epoch in range(1, epochs + 1):
            model.train()
            for batch in torch.randperm(len(encoded)).split(_BATCH):
                optimizer.zero_grad()
                nn.functional.mse_loss(model([encoded[index] for index in batch]), targets[batch].to(device)).backward()
                optimizer.step()
            schedule.step()
            (row,) = agreement({"CNN": model.predict(valid_sentences)}, valid_labels)
            logger.info("epoch %d of %d: validation r %.3f, MSE %.3f", epoch, epochs, row.pearson, row.mse)
            if row.mse < best_error:
                best_error = row.mse
                best = copy.deepcopy(model.state_dict())
    model.load_state_dict(best)
    return model.eval()


def compare_with_length(model: SentenceComplexity, train: Rated, test: Rated) -> list[Agreement]:
    """Table 2."""
    sentences, labels = columns(test)
    by_length = baseline([len(words(text)) for text, _ in train], [len(words(text)) for text in sentences])
    return agreement({"Length baseline": by_length, "CNN": model.predict(sentences)}, labels)
