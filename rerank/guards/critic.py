"""The risk that an edit is wrong, that it leaves something out, and the chance that it helps.

An entailment model accepts most slips, since a wrong preposition contradicts nothing. The critic is such a model with
an adapter trained on labelled edits. It judges several edits of a sentence in one pass.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pad_sequence

from plainly_core.english.changes import Changes
from plainly_core.networks import low_rank
from plainly_core.networks.checkpoint import Checkpoint
from plainly_core.networks.int8 import quantize
from plainly_core.running.hub import loading
from plainly_core.storage import Format
from rerank.guards import CRITIC
from rerank.guards.deberta import Layer
from rerank.guards.entailment import LARGE_MODEL
from rerank.guards.readings import NEW, OLD, Reading, read, share_out

FORMAT = Format("plainly-critic", 2)
BACKBONE = LARGE_MODEL
# The lower layers are frozen, and read the source and the edited sentence as ordinary text. The rest compare them.
_LOWER = 4
_UPPER = 6
_HIDDEN = 256
_PADDING = -1


@dataclass(frozen=True)
class Verdict:
    wrong: float  # it is ungrammatical, or changes or adds something
    omits: float  # if it is not wrong, it leaves something out
    simpler: float  # if it does neither, it is easier to read

    def risk(self, *, may_drop: bool) -> float:
        return self.wrong if may_drop else 1 - (1 - self.wrong) * (1 - self.omits)


class Critic(Protocol):
    def each(self, source: str, edits: Sequence[Changes]) -> list[Verdict]:
        """A verdict on each edit. They may overlap."""

    def together(self, source: str, edits: Sequence[Changes]) -> list[Verdict]:
        """A verdict on each edit, in the sentence that all of them make."""


class EditCritic(nn.Module):
    embeddings: Tensor

    def __init__(self, backbone: str = BACKBONE) -> None:
        """It has yet to be given its tensors, by `adapt`."""
        super().__init__()
        checkpoint = Checkpoint(backbone, prefix="deberta.")
        self.backbone = backbone
        self.tokenizer = checkpoint.tokenizer()
        self.register_buffer("embeddings", checkpoint.table("embeddings.word_embeddings.weight"))
        self.embedding_norm = checkpoint.norm("embeddings.LayerNorm")
        self.lower = nn.ModuleList(Layer(checkpoint, number) for number in range(_LOWER))
        self.upper = nn.ModuleList(Layer(checkpoint, _LOWER + number) for number in range(_UPPER))
        self.tensors = nn.ParameterDict()

    def new_tensors(self, rank: int) -> dict[str, Tensor]:
        width = self.embeddings.shape[1]
        return {
            "kinds": torch.zeros(3, width),
            "hidden": torch.randn(_HIDDEN, 3 * width) / (3 * width) ** 0.5,
            "output": torch.zeros(3, _HIDDEN),
            "bias": torch.tensor([-1.0, -3.0, 0.5]),
            "calibration": torch.tensor([[1.0] * 3, [0.0] * 3]),  # a slope and an intercept for each output's log-odds
            **low_rank.new_updates(self.upper, rank),
        }

    def adapt(self, tensors: Mapping[str, Tensor], *, train: bool = False, device: str = "cpu") -> "EditCritic":
        """The updates are not merged into the weights, so that in use these round to 8 bits as they did in training."""
        self.tensors.update({name: nn.Parameter(tensor, requires_grad=train) for name, tensor in tensors.items()})
        if device == "cpu":
            quantize(self.lower)
            quantize(self.upper, backward=train)
        low_rank.attach(self.upper, self.tensors)
        return self.to(device)

    def _states(self, readings: Sequence[Reading]) -> Tensor:
        rows = [torch.tensor(reading.tokens, device=self.embeddings.device) for reading in readings]
        ids, kinds, old_places, new_places = pad_sequence(rows, batch_first=True, padding_value=_PADDING).unbind(2)
        old, new = kinds == OLD, kinds == NEW
        distance = torch.where(
            old[:, :, None] | old[:, None, :],
            old_places[:, :, None] - old_places[:, None, :],
            new_places[:, :, None] - new_places[:, None, :],
        )
        real = (kinds != _PADDING)[:, None, :]
        own_side = torch.where(old[:, :, None], ~new[:, None, :], ~old[:, None, :])
        x = self.embedding_norm(self.embeddings[ids])
        for layer in self.lower:
            x = layer(x, distance, real & own_side)
        x = x + self.tensors["kinds"][kinds]
        for layer in self.upper:
            x = layer(x, distance, real)
        return x

    def forward(self, readings: Sequence[Reading]) -> Tensor:
        """(edits, 3): the log-odds of a verdict's parts, for the edits of each reading in turn."""
        rows = []
        for reading, states in zip(readings, self._states(readings), strict=True):
            pooling = states.new_zeros(len(reading.sites), 3, len(states))
            for number, site in enumerate(reading.sites):
                for part, tokens in enumerate((site.old, site.new, site.around)):
                    pooling[number, part, tokens] = 1 / max(len(tokens), 1)
            hidden = gelu((pooling @ states).flatten(1) @ self.tensors["hidden"].T)
            logits = hidden @ self.tensors["output"].T + self.tensors["bias"]
            owners = torch.tensor([site.edit for site in reading.sites], device=states.device)
            # An edit of several changes is wrong if any of them is.
            rows += [logits[owners == edit].logsumexp(dim=0) for edit in owners.unique()]
        return torch.stack(rows)

    @torch.inference_mode()
    def together(self, source: str, edits: Sequence[Changes]) -> list[Verdict]:
        slope, intercept = self.tensors["calibration"]
        logits = self([read(self.tokenizer, source, edits)])
        return [Verdict(*row) for row in (logits * slope + intercept).sigmoid().tolist()]

    def each(self, source: str, edits: Sequence[Changes]) -> list[Verdict]:
        verdicts: dict[int, Verdict] = {}
        for group in share_out(source, edits):
            verdicts.update(zip(group, self.together(source, [edits[index] for index in group]), strict=True))
        return [verdicts[index] for index in range(len(edits))]

    def save(self, path: Path) -> None:
        arrays = {name: tensor.detach().half().cpu().numpy() for name, tensor in self.tensors.items()}
        FORMAT.save(path, arrays, {"backbone": self.backbone})


def read_tensors(path: Path) -> tuple[dict[str, Tensor], str | None]:
    """Also gives the backbone's name, which version 1 lacks."""
    with FORMAT.open(path) as (arrays, fields):
        return {name: torch.tensor(array).float() for name, array in arrays.items()}, fields.get("backbone")


def load_critic(path: Path = CRITIC, *, device: str = "cpu") -> Critic:
    tensors, backbone = read_tensors(path)
    if backbone is None:
        from rerank.guards.pair_critic import PairCritic

        return PairCritic(tensors).to(device)
    with loading(backbone):
        return EditCritic(backbone).adapt(tensors, device=device)
