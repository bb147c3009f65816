"""Usage: make_pairs.py PROSE MARKS [FREE_PAIRS]

Print a pair for each marked sentence. One of FREE_PAIRS is added for every ten, so that the model still answers the
bold requests of the level `strong`.
"""

import random
import sys
from pathlib import Path

from prose import read_rows

from plainly.neural.controls import measure
from plainly_core.corpora.pairs import read_tsv
from plainly_core.english.changes import splice


def main(prose: str, marks: str, free_pairs: str | None = None) -> None:
    pairs = [(row["source"], splice(row["source"], row["edits"])) for row in read_rows(prose, marks)]
    if free_pairs:
        free = [(p.source, p.target) for p in read_tsv(free_pairs) if not measure(p.source, p.target).is_close]
        pairs += random.Random(Path(marks).name).sample(free, min(len(free), len(pairs) // 10))
    print("complex\tsimple")
    for source, target in pairs:
        print(f"{source}\t{target}")


if __name__ == "__main__":
    main(*sys.argv[1:])
