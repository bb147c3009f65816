"""The rows of the papers' tables."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from plainly_core.errors import InputError
from plainly_core.metrics import statistics
from plainly_core.metrics.sari import Sari
from plainly_core.records import iter_records
from plainly_core.textio import StrPath
from treelabel.corpus import Triple
from treelabel.evaluation import label_scores
from treelabel.examples import label
from treelabel.model import COMPRESS, TreeModel
from treelabel.parsing import Parser


def read_candidates(path: StrPath, sources: Sequence[str]) -> list[list[str]]:
    """What a reranker could choose from: the candidates that clustering kept, or else the source."""
    records = list(iter_records(path))
    if len(records) != len(sources):
        raise InputError(path, f"has candidates for {len(records)} sources, but there are {len(sources)}")
    return [
        [candidate.text for candidate in record.candidates if not candidate.pruned] or [source]
        for record, source in zip(records, sources, strict=True)
    ]


def evaluate(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    variant: str,
    candidates: Sequence[Sequence[str]] | None = None,
) -> dict[str, Any]:
    sari = Sari(variant)
    row = {
        "variant": variant,
        **asdict(sari.corpus(sources, outputs, references)),
        "length": statistics.mean_length(outputs),
        "fkgl": statistics.grade_level(outputs),
        "ter": statistics.edit_rate(sources, outputs),
        "insertions": statistics.mean_insertions(sources, outputs),
        "unchanged": statistics.unchanged_share(sources, outputs),
    }
    if candidates:
        row["oracle"] = sari.oracle(
            [sari.statistics(*item) for item in zip(sources, candidates, references, strict=True)]
        )
        if (distance := statistics.candidate_distance(candidates)) is not None:
            row["edit"] = distance
    return row


def evaluate_labels(
    sources: Sequence[str],
    systems: Sequence[Sequence[str]],
    compressions: Sequence[str],
    headlines: Sequence[str] | None,
    model: StrPath | None,
) -> list[dict[str, dict[str, float]]]:
    """Label the sources' trees from the references and from each system's outputs, in the same way, and compare."""
    parser, table = Parser(), TreeModel.load(model).table
    trees, headlines = list(parser.parse(sources)), headlines or compressions
    gold = label(list(map(Triple, sources, compressions, headlines)), trees, parser, table, COMPRESS)
    scores = []
    for outputs in systems:
        # With no headline there is no telling whether a paraphrase is right, so none is counted.
        triples = [
            Triple(s, output, headline and output)
            for s, output, headline in zip(sources, outputs, headlines, strict=True)
        ]
        scores.append(label_scores(label(triples, trees, parser, table, COMPRESS), gold))
    return scores
