"""Usage: python -m benchmarks [NAME...]. Prints a table, and writes it to runs/bench/results.json."""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from multiprocessing import get_context

from benchmarks.inputs import WORK, asset
from benchmarks.measure import Row, run
from plainly_core.errors import PlainlyError
from plainly_core.files.writing import write_lines
from plainly_core.running.command import print_table

MODULES = {
    "search": "toolkit",
    "loss": "toolkit",
    "rerank": "reranking",
    "tune": "reranking",
    "start": "commands",
    "compress": "commands",
    "simplify": "commands",
    "stream": "commands",
    "default": "commands",
    "word": "documents",
    "glossary": "documents",
    "serve": "documents",
    "check": "documents",
}


def _cells(row: Row) -> list[str]:
    costs = [f"{cost.seconds:.3g} s, {cost.megabytes:,.0f} MB" for cost in (row.our_cost, row.peer_cost)]
    return [row.job, row.peer, *costs, f"{row.our_cost.seconds / row.peer_cost.seconds:.3g}", row.note]


def main(names: list[str]) -> None:
    if unknown := set(names) - set(MODULES):
        raise PlainlyError(f"there is no benchmark called {min(unknown)}. Choose from: {', '.join(MODULES)}")
    asset()
    rows = []
    for name in names or MODULES:
        print(f"== {name}", file=sys.stderr)
        # A fresh process for each, so that one's memory is not counted for the next.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows += pool.submit(run, MODULES[name], name).result()
        write_lines(WORK / "results.json", [json.dumps({"cores": os.cpu_count(), "rows": list(map(asdict, rows))})])
    print_table(["Job", "Peer", "Ours", "The peer's", "Time over the peer's", "Note"], map(_cells, rows))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except PlainlyError as error:
        sys.exit(f"benchmarks: error: {error}")
