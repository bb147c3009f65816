"""Training an adapter with the complexity-weighted loss."""

import hashlib
import io
import logging
import math
import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from plainly.neural.adapter import Adapter, load_backbone
from plainly.neural.bart import COMMON_TOKENS
from plainly.neural.batches import Example, batch_order, collate, make_examples
from plainly_core.corpora.pairs import Pair
from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.writing import replacing
from plainly_core.networks.int8 import quantize
from plainly_core.running.processes import ALONE, Group
from plainly_core.storage import Format

logger = logging.getLogger(__name__)

_FORMAT = Format("plainly-training-state", 1)
_STATE = "training-state.pt"
_SECONDS_BETWEEN_SAVES = 120
_SMOOTHING = 0.1


@dataclass(frozen=True)
class Settings:
    backbone: str
    alpha: float
    rank: int
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


def shortlist(examples: Sequence[Example], size: int) -> Tensor:
    """The common tokens and the examples' own, in order. Decoding scores no others, so training need not."""
    own = [tokens for example in examples for tokens in (example.source, example.target)]
    return torch.cat([torch.arange(min(COMMON_TOKENS, size)), *own]).unique()


def losses(model: Any, adapter: Adapter, batch: Example, vocabulary: Tensor) -> tuple[Tensor, Tensor]:
    """The weighted, label-smoothed loss and the plain cross-entropy, each summed over the batch's tokens."""
    padding = model.config.pad_token_id
    # BART was pretrained to read two tokens before it writes the first word.
    opening = batch.target.new_tensor([model.config.decoder_start_token_id, model.config.bos_token_id])
    previous = torch.cat([opening.expand(len(batch.target), 2), batch.target[:, :-1]], dim=1)
    inputs = model.get_decoder().embed_tokens(previous) + adapter.embed_controls(batch.controls).unsqueeze(1)
    mask = batch.source.ne(padding)
    states = model.model(batch.source, attention_mask=mask, decoder_inputs_embeds=inputs, use_cache=False)[0]
    real = batch.target.ne(padding)
    output_layer = model.lm_head.weight[vocabulary], model.final_logits_bias[0, vocabulary]
    logits = torch.nn.functional.linear(states[:, 1:][real], *output_layer)
    log_probs = logits.log_softmax(dim=1, dtype=torch.float32)  # (tokens, vocabulary)
    surprise = -log_probs.gather(1, torch.searchsorted(vocabulary, batch.target[real]).unsqueeze(1)).squeeze(1)
    smoothed = (1 - _SMOOTHING) * surprise - _SMOOTHING * log_probs.mean(dim=1)
    return (smoothed * batch.weights[real]).sum(), surprise.sum()


def _read_state(path: Path, key: str) -> dict[str, Any] | None:
    if not path.exists():
        return None
    try:
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
        raise InputError(path, "is damaged; delete it to start training afresh") from error
    _FORMAT.check(state, path)
    if state["key"] != key:
        raise InputError(path, "is from a run with other pairs or settings; delete it, or choose another folder")
    return state


class _Run:
    """Everything that changes during training. Saving and restoring it makes a resumed run equal an unbroken one."""

    def __init__(
        self, model: Any, adapter: Adapter, settings: Settings, device: str, group: Group, bfloat16: bool
    ) -> None:
        self.half = bfloat16 or (device.startswith("cuda") and torch.cuda.is_bf16_supported())
        for layer in model.model.modules() if self.half else ():
            if isinstance(layer, torch.nn.Linear):
                layer.bfloat16()  # autocast would convert frozen weights again at every step
        self.model = model.to(device)
        self.adapter = adapter.to(device)
        self.settings = settings
        self.device = device
        self.optimizer = torch.optim.AdamW(adapter.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.group = group
        self.step = 0
        self.best = math.inf
        adapter.attach(model)

    def _losses(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Over this process's share of the examples."""
        share = examples[self.group.rank :: self.group.size]
        batch = collate(share or examples[:1], self.model.config.pad_token_id, self.device)
        vocabulary = shortlist(examples, self.model.config.vocab_size).to(self.device)
        with torch.autocast(torch.device(self.device).type, torch.bfloat16) if self.half else nullcontext():
            weighted, plain = losses(self.model, self.adapter, batch, vocabulary)
        # A process with no share must still take part in summing the gradients.
        return weighted * bool(share), plain * bool(share)

    def update(self, examples: Sequence[Example], steps: int) -> None:
        self.step += 1
        torch.manual_seed(self.settings.seed * 1_000_003 + self.step)  # dropout must not depend on where a run began
        share = min(self.step / math.ceil(0.05 * steps), 1 - (self.step - 1) / steps)
        self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * share
        self.model.train(self.settings.epochs > 1)  # dropout is slow, and needless when each pair is seen once
        self.optimizer.zero_grad()
        (self._losses(examples)[0] / sum(len(example.target) for example in examples)).backward()
        self.group.add_up_gradients(self.adapter.parameters())
        torch.nn.utils.clip_grad_norm_(self.adapter.parameters(), 1.0)
        self.optimizer.step()

    @torch.no_grad()
    def validate(self, examples: Sequence[Example]) -> float:
        """Cross-entropy for each token, unweighted so that runs with different alphas can be compared."""
        self.model.eval()
        batches = batch_order(examples, self.settings.batch_size, 0)
        total = sum(self._losses([examples[index] for index in batch])[1].item() for batch in batches)
        return sum(self.group.gather(total)) / sum(len(example.target) for example in examples)

    def save(self, path: Path, key: str) -> None:
        if not self.group.leads:
            return
        parts = {"adapter": self.adapter.state_dict(), "optimizer": self.optimizer.state_dict()}
        contents = io.BytesIO()  # torch's own writer does not say that the disk is full
        torch.save({**_FORMAT.header(), "key": key, "step": self.step, "best": self.best, **parts}, contents)
        with replacing(path) as temporary:
            temporary.write_bytes(contents.getbuffer())

    def restore(self, path: Path, key: str) -> None:
        state = self.group.from_leader(lambda: _read_state(path, key))
        if state is None:
            return
        self.adapter.load_state_dict(state["adapter"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.step = state["step"]
        self.best = state["best"]
        logger.info("resuming after step %d", self.step)


def _hold_out(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Keep 2% of the sources, at most 1,000, for validation. A source may have several targets."""
    sources = sorted({pair.source for pair in pairs})
    count = min(1000, math.ceil(len(sources) / 50))
    held = {sources[index] for index in np.random.RandomState(seed).permutation(len(sources))[:count]}
    return [pair for pair in pairs if pair.source not in held], [pair for pair in pairs if pair.source in held]


def train_adapter(
    pairs: Sequence[Pair],
    valid_pairs: Sequence[Pair] | None,
    folder: Path,
    settings: Settings,
    *,
    start: Adapter | None = None,
    device: str = "cpu",
    bfloat16: bool = False,
    int8: bool = False,
    group: Group = ALONE,
    track: Callable[[Sequence[list[int]], str], Iterable[list[int]]] = lambda batches, _: batches,
) -> float:
    """Train, or resume, and keep in `folder` the epoch with the best validation loss, which is returned.

    Training goes on from the weights of `start`, if it is given, with a new schedule.
    The processes of `group` split each batch, so their number changes the speed and not the schedule.
    """
    if valid_pairs is None:
        pairs, valid_pairs = _hold_out(pairs, settings.seed)
    tokenizer, model = load_backbone(settings.backbone)
    train, valid = (make_examples(part, tokenizer, settings.alpha) if part else [] for part in (pairs, valid_pairs))
    if not train or not valid:
        raise PlainlyError(f"too few pairs are left: {len(train)} for training and {len(valid)} for validation")
    torch.manual_seed(settings.seed)
    origin = [start.tensors["controls"].tolist()] if start else []  # enough to tell two adapters apart
    key = hashlib.sha256(repr((settings, pairs, valid_pairs, *origin)).encode()).hexdigest()
    tensors = (start or Adapter.create(settings.backbone, model, settings.rank)).tensors
    if int8:
        quantize(model.model, backward=True)
    run = _Run(model, Adapter(settings.backbone, dict(tensors)), settings, device, group, bfloat16)
    run.restore(folder / _STATE, key)
    per_epoch = math.ceil(len(train) / settings.batch_size)
    saved = time.monotonic()
    logger.info("training on %d pairs, on %s: %d steps an epoch", len(train), device, per_epoch)
    for epoch in range(run.step // per_epoch + 1, settings.epochs + 1):
        batches = batch_order(train, settings.batch_size, settings.seed + epoch)[run.step % per_epoch :]
        for batch in track(batches, f"epoch {epoch} of {settings.epochs}"):
            run.update([train[index] for index in batch], per_epoch * settings.epochs)
            # An epoch's last step is saved below, once it has been validated.
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES and run.step % per_epoch:
                run.save(folder / _STATE, key)
                saved = time.monotonic()
        loss = run.validate(valid)
        logger.info("epoch %d of %d: validation loss %.4f", epoch, settings.epochs, loss)
        if not math.isfinite(loss):
            raise PlainlyError("training diverged; try a lower --learning-rate")
        if loss < run.best:
            run.best = loss
            notes = {**asdict(settings), "pairs": len(train), "epoch": epoch, "loss": loss}
            if group.leads:
                run.adapter.save(folder, training=notes)
        run.save(folder / _STATE, key)
    return run.best
