"""Usage: python -m benchmarks.prose SOURCES OUTPUTS...

The grade, the long sentences and the length of line-aligned outputs.
"""

import sys

from plainly_core.english.sentences import split_sentences
from plainly_core.english.tokens import words
from plainly_core.files.textio import read_aligned
from plainly_core.metrics.statistics import grade_level, mean_length
from plainly_core.running.command import print_table

_LONG = 25


def _row(name: str, sources: list[str], outputs: list[str]) -> list[str]:
    long = sum(len(words(sentence)) > _LONG for text in outputs for sentence in split_sentences(text))
    unchanged = sum(source == output for source, output in zip(sources, outputs, strict=True)) / len(sources)
    length = mean_length(outputs) / mean_length(sources)
    return [name, f"{grade_level(outputs):.2f}", str(long), f"{length:.3f}", f"{unchanged:.0%}"]


if __name__ == "__main__":
    files = read_aligned(sys.argv[1:])
    rows = (_row(name, files[0], outputs) for name, outputs in zip(sys.argv[1:], files, strict=True))
    print_table(["File", "Grade", f"Over {_LONG} words", "Length", "Unchanged"], rows)
