"""Simplifying running text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from plainly.documents import layout
from plainly.editing.consistency import Document
from plainly.editing.editor import Draft, Editor, Models
from plainly.editing.glossary import Glossary, Terms, read_glossary
from plainly.editing.levels import LEVELS, Level
from plainly.proposers import BUNDLED, ENGINES, default_engine
from plainly.proposers.wording import WordingProposer
from plainly.result import Result
from plainly_core.errors import PlainlyError
from plainly_core.files.textio import StrPath
from plainly_core.records import is_text
from plainly_core.running.hub import choose_device
from plainly_core.running.threads import in_threads
from rerank.guards import CRITIC
from rerank.guards.rules import check_level


def _load(engine: str, level: Level, model: StrPath | None, backbone: str | None, device: str) -> Models:
    import torch

    from rerank.guards.critic import load_critic

    def load_proposer() -> Any:
        if engine == "tree":
            from plainly.proposers.tree import TreeProposer

            return TreeProposer(model)
        from plainly.proposers.neural import NeuralProposer

        return NeuralProposer(
            model or BUNDLED, least=level.least, requests=level.requests, backbone=backbone, device=device
        )

    own_critic = Path(model, CRITIC.name) if model else CRITIC
    critic_path = own_critic if own_critic.is_file() else CRITIC
    workers = torch.get_num_threads()
    proposer, critic = in_threads(workers, [load_proposer, partial(load_critic, critic_path, device=device)])
    return Models([proposer, WordingProposer()], critic, workers)


class Simplifier:
    """Rewrites English text to be easier to read, on this machine. Models load when they are first needed.

    `level` is "light", "medium" or "strong". No term in `keep` is lost. `glossary` is a file or a mapping from terms
    to preferred wording. `nbest` above 1 also gives up to `nbest - 1` alternatives for each sentence. `model` is a
    folder from `plainly train`. `engine` is "neural" or "tree"; the default is the one that the model is for.
    `backbone` is a folder or a hub name to use in place of the one that a neural model names. `device` is "cpu",
    "cuda" and so on, or "auto" for a GPU if there is one. Threads may share a simplifier.
    """

    def __init__(
        self,
        *,
        level: str = "medium",
        keep: Iterable[str] = (),
        glossary: StrPath | Mapping[str, str] | None = None,
        nbest: int = 1,
        engine: str | None = None,
        model: StrPath | None = None,
        backbone: str | None = None,
        device: str = "cpu",
    ) -> None:
        check_level(level)
        if engine not in (None, *ENGINES):
            raise PlainlyError(f"the engines are {', '.join(ENGINES)}, not {engine!r}")
        if not isinstance(nbest, int) or nbest < 1:
            raise PlainlyError(f"nbest must be 1 or more, not {nbest}")
        wording = glossary if isinstance(glossary, Mapping) else read_glossary(glossary) if glossary else {}
        kept = [keep] if isinstance(keep, str) else list(keep)
        if not all(map(is_text, [*kept, *wording, *wording.values()])):
            raise PlainlyError("the terms in keep and glossary must be strings")
        kept = [term for term in kept if term.strip()]
        load = partial(_load, engine or default_engine(model), LEVELS[level], model, backbone, choose_device(device))
        self._editor = Editor(
            load,
            LEVELS[level],
            glossary=Glossary({**wording, **{term: term for term in kept}}),
            keep=Terms([*kept, *wording.values()], any_case=True),
            versions=nbest,
        )

    def simplify(self, text: str, *, lines: bool = False) -> Result:
        """Simplify each sentence and keep everything around it. With `lines`, each line is taken by itself."""
        if not is_text(text):
            raise PlainlyError(f"the text must be a string of valid Unicode, not {text!r:.40}")
        blocks = list(layout.blocks(layout.split_lines(text), lines=lines))
        parts = list(map(Document(lines=lines).add, blocks, self._editor.drafts(blocks)))
        return Result(text, "".join(part.text for part in parts), tuple(s for part in parts for s in part.sentences))


def draft_blocks(simplifier: Simplifier, blocks: Sequence[layout.Block]) -> list[list[Draft]]:
    """For a part of a stream. A `Document` turns the drafts into results."""
    return simplifier._editor.drafts(blocks)
