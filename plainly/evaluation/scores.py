"""The rows of the papers' tables, with their confidence and a signature."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any
from unicodedata import normalize

import numpy as np

from plainly.evaluation.metrics import FKGL, Columns
from plainly_core.errors import InputError, StrPath
from plainly_core.metrics import statistics
from plainly_core.metrics.references import misplaced_line
from plainly_core.metrics.sari import Sari
from plainly_core.metrics.significance import bootstrap_p, paired_t_test, resample
from plainly_core.records import Record, iter_records


def _swapped(records: Sequence[Record], sources: Sequence[str]) -> tuple[int, int] | None:
    """The number of a record that holds another of the sources exactly, and that source's."""
    numbers = {source: number for number, source in enumerate(sources, 1)}
    pairs = enumerate(zip(records, sources, strict=True), 1)
    return next(((n, numbers[r.source]) for n, (r, own) in pairs if r.source != own and r.source in numbers), None)


def read_candidates(path: StrPath, sources: Sequence[str]) -> list[list[str]]:
    """What a reranker could choose from: the candidates that clustering kept, or else the source."""
    records = list(iter_records(path))
    if len(records) != len(sources):
        raise InputError(path, f"has candidates for {len(records)} sources, but there are {len(sources)}")
    if stray := misplaced_line(sources, [record.source for record in records]) or _swapped(records, sources):
        raise InputError(path, f"this record is for source {stray[1]}. Put them in the order of the sources", stray[0])
    return [
        [normalize("NFC", candidate.text) for candidate in record.candidates if not candidate.pruned] or [source]
        for record, source in zip(records, sources, strict=True)
    ]


def describe_outputs(sources: Sequence[str], outputs: Sequence[str], fkgl: str = "words") -> dict[str, float]:
    """Table 5 of Kriz et al."""
    return {
        "length": statistics.mean_length(outputs),
        "fkgl": FKGL[fkgl](outputs),
        "ter": statistics.edit_rate(sources, outputs),
        "insertions": statistics.mean_insertions(sources, outputs),
        "unchanged": statistics.unchanged_share(sources, outputs),
    }


@dataclass(frozen=True)
class Yardstick:
    """Everything but the outputs that a score depends on."""

    sources: Sequence[str]
    references: Sequence[Sequence[str]]
    sari: Sari
    resamples: int
    seed: int

    def signature(self) -> str:
        """The digest ignores spacing, and the order of the reference files."""
        rows = zip(self.sources, self.references, strict=True)
        contents = [[source.split(), sorted(text.split() for text in texts)] for source, texts in rows]
        fields = {
            "sari": self.sari.variant,
            "sources": len(self.sources),
            "refs": len(self.references[0]),
            "data": hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:10],
            "resamples": self.resamples,
            "seed": self.seed,
            "plainly": version("plainly"),
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def _statistics(self, lists: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return [self.sari.statistics(*row) for row in zip(self.sources, lists, self.references, strict=True)]

    def statistics(self, systems: Sequence[Sequence[str]]) -> np.ndarray:
        """(systems, sources, statistics)."""
        return np.stack(self._statistics(list(zip(*systems, strict=True))), axis=1)

    def compare(self, found: np.ndarray, baseline: int) -> list[dict[str, Any]]:
        """Each system's SARI, its 95% interval, and how likely its difference from the baseline is by chance."""
        parts = self.sari.parts(found.sum(axis=1))
        by_sentence = self.sari.value(found)
        samples = [resample(system, self.sari.value, self.resamples, self.seed) for system in found]
        rows = []
        for number, (add, keep, delete) in enumerate(parts.tolist()):
            low, high = np.percentile(samples[number], [2.5, 97.5]).tolist()
            row = {"sari": float(parts[number].mean()), "add": add, "keep": keep, "delete": delete}
            row |= {"sari_low": low, "sari_high": high}
            if number != baseline:
                gap = row["sari"] - parts[baseline].mean()
                # One sentence resamples only to itself, which would make any difference look certain.
                row["p_bootstrap"] = (
                    bootstrap_p(samples[number] - samples[baseline], gap) if found.shape[1] > 1 else 1.0
                )
                row["p_t_test"] = paired_t_test(by_sentence[baseline], by_sentence[number])
            rows.append(row)
        return rows

    def describe_candidates(self, candidates: Sequence[Sequence[str]]) -> dict[str, float]:
        distance = statistics.candidate_distance(candidates)
        return {
            "oracle": self.sari.oracle(self._statistics(candidates)),
            **({} if distance is None else {"edit": distance}),
        }


def sentence_rows(yardstick: Yardstick, outputs: Sequence[str], fkgl: str, more: Columns) -> list[dict[str, Any]]:
    scores = yardstick.sari.value(yardstick.statistics([outputs])[0]).tolist()
    return [
        {"line": row + 1, "source": source, "output": output, "sari": scores[row], "fkgl": FKGL[fkgl]([output])}
        | {name: values[row] for name, values in more.items()}
        for row, (source, output) in enumerate(zip(yardstick.sources, outputs, strict=True))
    ]
