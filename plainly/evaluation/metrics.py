"""The metrics that `--metrics` adds."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

from plainly_core.metrics.statistics import easse_grade_level, restored_grade_level
from plainly_core.running.command import progress
from plainly_core.running.devices import choose_device

if TYPE_CHECKING:
    from plainly.evaluation.scores import Yardstick
    from plainly_core.metrics.bertscore import BertScore

METRICS = ("bleu", "bertscore", "meaning")
FKGL = {"words": restored_grade_level, "easse": easse_grade_level}
Columns = dict[str, list[float]]


class Metrics:
    def __init__(self, names: Sequence[str], *, device: str = "cpu") -> None:
        self._names = names
        self._device = choose_device(device)

    @cached_property
    def _bertscore(self) -> "BertScore":
        from plainly_core.metrics.bertscore import BertScore

        return BertScore(device=self._device)

    def _meaning(self, sources: Sequence[str], outputs: Sequence[str]) -> Columns:
        from plainly.checking.api import shared_verifier

        pairs = list(progress(shared_verifier(self._device).lines(sources, outputs), "verifying", len(sources)))
        return {
            "risk": [pair.risk for pair in pairs],
            "changed": [float(bool(pair.changed)) for pair in pairs],
            "omitted": [float(bool(pair.omitted)) for pair in pairs],
        }

    def score(self, yardstick: "Yardstick", outputs: Sequence[str]) -> tuple[dict[str, float], Columns]:
        """For the corpus, and for each sentence."""
        rows = list(zip(outputs, yardstick.references, strict=True))
        each: Columns = {}
        if "bertscore" in self._names:
            scores = [self._bertscore(*row) for row in progress(rows, "BERTScore")]
            each |= {f"bertscore_{part}": [row[index] for row in scores] for index, part in enumerate(("p", "r", "f1"))}
        if "meaning" in self._names:
            each |= self._meaning(yardstick.sources, outputs)
        totals = {name: fmean(values) for name, values in each.items()}
        if "bleu" in self._names:
            from sacrebleu.metrics import BLEU

            by_file = list(zip(*yardstick.references, strict=True))
            totals["bleu"] = BLEU(force=True).corpus_score(outputs, by_file).score
            each["bleu"] = [BLEU(effective_order=True).sentence_score(*row).score for row in rows]
        return totals, each
