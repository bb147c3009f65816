"""The page that compares systems."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plainly.evaluation.scores import Yardstick
from plainly.web import pages
from rerank.guards.rules import violations


def comparison_page(
    yardstick: Yardstick,
    systems: Sequence[Sequence[str]],
    statistics: np.ndarray,
    rows: Sequence[dict[str, Any]],
    table: Sequence[Sequence[str]],
) -> str:
    """`rows` hold each system's scores, and `table` shows them as text, with its header first."""
    scores = yardstick.sari.value(statistics).round(1).T.tolist()
    sentences = [
        {
            "source": source,
            "references": references,
            "outputs": [
                {"runs": pages.runs(source, text), "sari": score, "broken": violations(source, text, "medium")}
                for text, score in zip(outputs, row, strict=True)
            ],
        }
        for source, references, row, *outputs in zip(
            yardstick.sources, yardstick.references, scores, *systems, strict=True
        )
    ]
    data = {"signature": yardstick.signature(), "table": table, "systems": rows, "sentences": sentences}
    return pages.page("comparison.html", data)
