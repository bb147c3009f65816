"""Simplifying running text."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from plainly import layout
from plainly.glossary import Glossary, read_glossary
from plainly.result import Result, Sentence, find_edits
from plainly.triage import is_hard, reason_to_skip
from plainly_core.errors import PlainlyError
from plainly_core.metrics.statistics import grade_level
from plainly_core.records import Candidate
from plainly_core.storage import BUNDLED_MODELS
from plainly_core.textio import StrPath
from plainly_core.tokens import plain_typography
from rerank.guards import LEVELS, lost_terms, violations

if TYPE_CHECKING:
    from plainly.neural.engine import NeuralEngine

logger = logging.getLogger(__name__)


def _in_the_style_of(source: str, text: str) -> str:
    """The model reads and writes straight quotes; a source with curly ones gets them back."""
    for straight, opening, closing in ("'‘’", '"“”'):
        if straight not in source and (opening in source or closing in source):
            text = re.sub(rf"(?<![^\s(\[]){straight}", opening, text).replace(straight, closing)
    # A list item that begins in lower case still does.
    if source[:1].islower() and text[1:2].islower():
        text = text[0].lower() + text[1:]
    return text


class Simplifier:
    """Rewrites English text to be easier to read, on this machine. Models load when they are first needed.

    `level` is "light", "medium" or "strong". No term in `keep` is lost. `glossary` is a file or a mapping from terms
    to preferred wording. `nbest` above 1 also gives up to `nbest - 1` alternatives for each sentence. `model` is a
    folder from `plainly train neural`, and `backbone` a folder or hub name to use in place of the one that it names.
    """

    def __init__(
        self,
        *,
        level: str = "medium",
        keep: Iterable[str] = (),
        glossary: StrPath | Mapping[str, str] | None = None,
        nbest: int = 1,
        engine: str = "neural",
        model: StrPath | None = None,
        backbone: str | None = None,
    ) -> None:
        if level not in LEVELS:
            raise PlainlyError(f"the levels are {', '.join(LEVELS)}, not {level!r}")
        if engine != "neural":
            raise PlainlyError(f"the only engine is neural, not {engine!r}")
        if nbest < 1:
            raise PlainlyError(f"nbest must be 1 or more, not {nbest}")
        wording = glossary if isinstance(glossary, Mapping) else read_glossary(glossary) if glossary else {}
        kept = [term for term in ([keep] if isinstance(keep, str) else keep) if term.strip()]
        self._glossary = Glossary({**wording, **{term: term for term in kept}})
        self._keep = [*kept, *wording.values()]
        built_in = read_glossary(BUNDLED_MODELS / "plain-wording.tsv")
        self._plain_wording = Glossary({**built_in, **{t.lower(): t.lower() for t in self._keep}}, any_case=False)
        self._level, self._nbest, self._model, self._backbone = level, nbest, model, backbone

    @cached_property
    def _engine(self) -> "NeuralEngine":
        from plainly.neural.engine import NeuralEngine

        return NeuralEngine(self._level, keep=self._keep, model=self._model, backbone=self._backbone, device="cpu")

    def simplify(self, text: str, *, lines: bool = False) -> Result:
        """Simplify each sentence and keep everything around it. With `lines`, each line is taken by itself."""
        return self._simplify(text, lines, iter)

    def _simplify(self, text: str, lines: bool, track: Callable[[Sequence[Any]], Iterable[Any]]) -> Result:
        sentences: list[Sentence] = []
        rewritten = []
        for paragraph in track(layout.single_lines(text) if lines else layout.paragraphs(text)):
            changes = []
            for start, end in paragraph.sentences():
                sentence = self._sentence(paragraph.prose[start:end], paragraph.offset(start), paragraph.offset(end))
                sentences.append(sentence)
                if sentence.edits:
                    changes.append((start, end, sentence.text))
            if changes:
                prose = layout.rewrap(text, paragraph, layout.splice(paragraph.prose, changes))
                rewritten.append((paragraph.lines[0].start, paragraph.lines[-1].end, prose))
        return Result(text, layout.splice(text, rewritten), tuple(sentences))

    def _reworded(self, sentence: str) -> str:
        """With the built-in plain wording, if the guards allow it."""
        reworded = self._plain_wording(sentence)
        faulty = violations(sentence, reworded, self._level) or lost_terms(sentence, reworded, self._keep)
        return sentence if faulty else reworded

    def _rank(self, sentence: str) -> tuple[list[Candidate], str | None]:
        """The candidates, the chosen one first; and why the model did not rewrite the sentence, if it did not."""
        if reason := reason_to_skip(sentence):
            return [Candidate(sentence)], reason
        reworded = self._reworded(sentence)
        plain = plain_typography(unicodedata.normalize("NFC", reworded))
        if not self._engine.fits(plain):
            logger.warning('too long for the model, so not rewritten: "%s..."', sentence[:50])
            return [Candidate(reworded)], "too long for the model"
        ranking = self._engine.rank(plain, self._nbest)
        candidates = [
            replace(c, text=reworded if c.text == plain else _in_the_style_of(sentence, c.text))
            for c in ranking.candidates
        ]
        if ranking.text != plain:
            return candidates, None
        others = candidates[1:]
        none_passed = others and all(candidate.rejected for candidate in others)
        return candidates, "no rewrite passed the guards" if none_passed else "no rewrite was better"

    def _sentence(self, source: str, start: int, end: int) -> Sentence:
        (chosen, *others), reason = self._rank(self._glossary(source))
        passed = [c for c in others if not c.rejected][: self._nbest - 1]
        return Sentence(
            start=start,
            end=end,
            source=source,
            text=chosen.text,
            edits=find_edits(source, chosen.text),
            scores=dict(chosen.scores),
            alternatives=tuple(candidate for candidate in passed if candidate.text != source),
            rejected=tuple(candidate for candidate in others if candidate.rejected),
            reason=reason,
            grade_before=round(grade_level([source]), 1),
            grade_after=round(grade_level([chosen.text]), 1),
            hard=chosen.text == source and is_hard(source),
        )
