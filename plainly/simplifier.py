"""Simplifying running text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial

from plainly.documents import layout
from plainly.editing.glossary import Glossary, read_glossary
from plainly.editing.triage import reason_to_skip, too_long
from plainly.engine import ENGINES, Engine, default_engine
from plainly.result import Result, Sentence, describe
from plainly_core.english.tokens import plain_typography, words
from plainly_core.errors import PlainlyError
from plainly_core.files import limits
from plainly_core.files.textio import StrPath
from plainly_core.running.hub import choose_device
from rerank.guards.rules import check_level


def _in_the_style_of(source: str, text: str) -> str:
    """The model reads and writes straight quotes; a source with curly ones gets them back."""
    for straight, opening, closing in ("'‘’", '"“”'):
        if straight not in source and (opening in source or closing in source):
            text = re.sub(rf"(?<![^\s(\[]){straight}", opening, text).replace(straight, closing)
    # A list item that begins in lower case still does, unless a name now comes first.
    first = next(iter(words(text)), "")
    if source[:1].islower() and text[1:2].islower() and first not in words(source):
        text = text[0].lower() + text[1:]
    return text


class Simplifier:
    """Rewrites English text to be easier to read, on this machine. Models load when they are first needed.

    `level` is "light", "medium" or "strong". No term in `keep` is lost. `glossary` is a file or a mapping from terms
    to preferred wording. `nbest` above 1 also gives up to `nbest - 1` alternatives for each sentence. `model` is a
    folder from `plainly train`. `engine` is "neural" or "tree"; the default is the one that the model is for.
    `backbone` is a folder or a hub name to use in place of the one that a neural model names. `device` is "cpu",
    "cuda" and so on, or "auto" for a GPU if there is one.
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
        if nbest < 1:
            raise PlainlyError(f"nbest must be 1 or more, not {nbest}")
        wording = glossary if isinstance(glossary, Mapping) else read_glossary(glossary) if glossary else {}
        kept = [term for term in ([keep] if isinstance(keep, str) else keep) if term.strip()]
        self._glossary = Glossary({**wording, **{term: term for term in kept}})
        self._keep = [*kept, *wording.values()]
        self._level, self._nbest, self._model, self._backbone = level, nbest, model, backbone
        self._engine_name, self._device = engine or default_engine(model), choose_device(device)

    @cached_property
    def _engine(self) -> Engine:
        if self._engine_name == "tree":
            from plainly.tree_engine import TreeEngine

            return TreeEngine(self._level, keep=self._keep, model=self._model, device=self._device)
        from plainly.neural.engine import NeuralEngine

        return NeuralEngine(
            self._level, keep=self._keep, model=self._model, backbone=self._backbone, device=self._device
        )

    def simplify(self, text: str, *, lines: bool = False) -> Result:
        """Simplify each sentence and keep everything around it. With `lines`, each line is taken by itself."""
        parts = [simplify_block(self, block) for block in layout.blocks(layout.split_lines(text), lines=lines)]
        return Result(text, "".join(part.text for part in parts), tuple(s for part in parts for s in part.sentences))

    def _sentence(self, source: str, span: tuple[int, int]) -> Sentence:
        finish = partial(describe, source, span)
        if len(source) > limits.SENTENCE:
            return finish(source, reason=too_long(source))
        sentence = self._glossary(source)
        if reason := reason_to_skip(sentence):
            return finish(sentence, reason=reason)
        plain = plain_typography(unicodedata.normalize("NFC", sentence))
        if not self._engine.fits(plain):
            return finish(sentence, reason=too_long(source))
        choice = self._engine.rank(plain, self._nbest)
        chosen, *others = (
            replace(c, text=sentence if c.text == plain else _in_the_style_of(sentence, c.text))
            for c in choice.ranking.candidates
        )
        passed, rejected = [c for c in others if not c.rejected], [c for c in others if c.rejected]
        if choice.ranking.text == plain:
            reason = "no rewrite passed the guards" if rejected and not passed else "no rewrite was better"
        return finish(
            chosen.text,
            scores=chosen.scores,
            alternatives=[candidate for candidate in passed[: self._nbest - 1] if candidate.text != source],
            rejected=rejected,
            reason=reason,
            operations=choice.operations,
            engine_input=plain,
        )


def simplify_block(simplifier: Simplifier, block: layout.Block) -> Result:
    """A part of a stream. The sentences' offsets are in the whole text."""
    places = block.places()
    sentences = tuple(simplifier._sentence(place.source, block.span(place)) for place in places)
    return Result(block.text, block.assemble(places, [sentence.text for sentence in sentences]), sentences)
