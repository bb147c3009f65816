"""The proposers and the critic that an engine is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock

from plainly.editing.judge import Judge, TrackRecord
from plainly.proposers import BUNDLED, ENGINES, Proposer, default_engine
from plainly.proposers.wording import WordingProposer
from plainly_core.errors import PlainlyError, StrPath
from plainly_core.running.devices import choose_device
from plainly_core.running.threads import in_threads
from rerank.guards import CRITIC


@dataclass(frozen=True)
class Models:
    proposers: Sequence[Proposer]
    judge: Judge
    workers: int = 1  # sentences to edit at once


class Engine:
    """Threads may share one. The models load when a sentence first needs them."""

    def __init__(
        self,
        name: str | None = None,
        *,
        model: StrPath | None = None,
        backbone: str | None = None,
        endpoint: str | None = None,
        device: str = "cpu",
    ) -> None:
        if name not in (None, *ENGINES):
            raise PlainlyError(f"the engines are {', '.join(ENGINES)}, not {name!r}")
        if not isinstance(model, str | PathLike | None) or not isinstance(backbone, str | PathLike | None):
            raise PlainlyError("model and backbone are names or paths")
        self.name = name or ("llm" if endpoint else default_engine(model))
        if (self.name == "llm") != bool(endpoint) or (endpoint and not model):
            raise PlainlyError(
                "--engine llm, --endpoint URL and --model NAME go together; there is no default endpoint"
            )
        self._model = model
        self._backbone = backbone
        self._endpoint = endpoint
        self._device = choose_device(device)
        self._loading = Lock()
        self.loaded: Models | None = None

    def _proposer(self) -> Proposer:
        if self._endpoint:
            from plainly.proposers.llm import LlmProposer

            return LlmProposer(self._endpoint, str(self._model))
        if self.name == "tree":
            from plainly.proposers.tree import TreeProposer

            return TreeProposer(self._model)
        from plainly.proposers.neural import NeuralProposer

        return NeuralProposer(self._model or BUNDLED, backbone=self._backbone, device=self._device)

    def _load(self) -> Models:
        import torch

        from rerank.guards.critic import load_critic

        own = Path(self._model, CRITIC.name) if self._model and not self._endpoint else CRITIC
        load = partial(load_critic, own if own.is_file() else CRITIC, device=self._device)
        workers = torch.get_num_threads()
        parts: list = in_threads(workers, [self._proposer, load])
        judge = Judge(parts[1], TrackRecord.load(BUNDLED / "track-record.safetensors"))
        return Models([parts[0], WordingProposer()], judge, workers)

    def models(self) -> Models:
        with self._loading:
            self.loaded = self.loaded or self._load()
            return self.loaded
