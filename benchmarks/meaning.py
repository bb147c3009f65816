"""Usage: python -m benchmarks.meaning SOURCES OUTPUTS...

How often a large entailment model, which plainly itself never uses, finds that outputs follow from their sources,
and the reverse.
"""

import sys
from collections.abc import Sequence
from statistics import fmean

from plainly_core.files.textio import read_aligned
from plainly_core.metrics.statistics import mean_length
from plainly_core.running.command import print_table
from rerank.guards.entailment import Entailment

JUDGE = "facebook/bart-large-mnli"


def main(source: str, *systems: str) -> None:
    judge, (sources, *outputs) = Entailment(JUDGE), read_aligned([source, *systems])

    def entailed(premises: Sequence[str], hypotheses: Sequence[str]) -> str:
        chances = judge.probabilities(list(zip(premises, hypotheses, strict=True)))
        return f"{fmean(chance > 0.5 for chance in chances):.1%}"

    rows = [
        [name, entailed(sources, texts), entailed(texts, sources), f"{mean_length(texts) / mean_length(sources):.2f}"]
        for name, texts in zip(systems, outputs, strict=True)
    ]
    print_table(["System", "Follows from the source", "The source follows from it", "Length over the source's"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
