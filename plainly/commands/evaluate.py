"""`plainly evaluate`."""

import argparse
import json
from pathlib import Path
from typing import Any

from plainly_core.command import Subparsers, add_command, print_table
from plainly_core.errors import InputError, PlainlyError

_COLUMNS = {
    "sari": {"sari": "SARI ({})", "add": "Add", "keep": "Keep", "delete": "Delete", "oracle": "Oracle"},
    "statistics": {
        "length": "Len",
        "fkgl": "FKGL",
        "ter": "TER",
        "insertions": "Ins",
        "edit": "Edit",
        "unchanged": "Unchanged",
    },
    "readability": {"compression_ratio": "CR", "flesch": "Flesch", "dale_chall": "Dale-Chall"},
}


def register(commands: Subparsers) -> None:
    add = add_command(commands, "evaluate", _evaluate).add_argument
    add("--source", required=True, metavar="F")
    add("--system", required=True, nargs="+", action="extend", metavar="F", help="outputs, one line a source")
    add("--refs", required=True, nargs="+", action="extend", metavar="F", help="each with one line a source")
    add("--sari", choices=["easse", "xu", "legacy"], default="easse", help="its definition (default: easse)")
    add(
        "--nbest",
        nargs="+",
        action="extend",
        metavar="F",
        help="candidates as JSONL (`plainly-rerank run --explain`), for oracle SARI and their edit distance: "
        "one file for each system, in order, or NAME.jsonl for the system NAME.txt",
    )
    add("--table", choices=[*_COLUMNS, "labels"], help="the last two are Bingel and Søgaard's")
    add("--headlines", metavar="F", help="for labels: where to look for paraphrases (default: the first --refs)")
    add("--model", metavar="DIR", help="for labels: the tree model whose paraphrases count (default: the bundled one)")
    add("--json", action="store_true", help="print one JSON object for each system")


def _match_lists(systems: list[str], lists: list[str]) -> dict[str, str]:
    named = {system: path for path in lists for system in systems if Path(system).stem == Path(path).stem}
    if len(named) == len(set(named.values())) == len(lists):
        return named
    if len(lists) != len(systems):
        raise PlainlyError("give one --nbest file for each --system, or name each after its system")
    return dict(zip(systems, lists, strict=True))


def _evaluate(args: argparse.Namespace) -> None:
    """Score outputs against references: SARI, length, grade level and amount of rewriting."""
    from plainly.evaluation import evaluate, evaluate_labels, read_candidates
    from plainly_core.metrics.readability import readability
    from plainly_core.metrics.references import read_references
    from plainly_core.textio import read_aligned

    sources, *outputs = read_aligned([args.source, *args.system])
    if not sources:
        raise InputError(args.source, "is empty")
    references = read_references(args.refs, len(sources))
    lists = {s: read_candidates(path, sources) for s, path in _match_lists(args.system, args.nbest or []).items()}
    rows = [
        {"system": system, **evaluate(sources, lines, references, args.sari, lists.get(system))}
        for system, lines in zip(args.system, outputs, strict=True)
    ]
    if args.table == "readability":
        rows = [row | readability(sources, lines) for row, lines in zip(rows, outputs, strict=True)]
    if args.table == "labels":
        headlines = read_aligned([args.source, args.headlines])[1] if args.headlines else None
        scores = evaluate_labels(sources, outputs, [first for first, *_ in references], headlines, args.model)
        rows = [row | {"labels": labels} for row, labels in zip(rows, scores, strict=True)]
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
    else:
        _print(rows, args.table, args.sari)


def _cell(row: dict[str, Any], key: str) -> str:
    return f"{row[key]:.2f}" + "*" * (row.get(f"{key}_p", 1) < 0.001) if key in row else "–"


def _print(rows: list[dict[str, Any]], table: str | None, variant: str) -> None:
    short = [Path(row["system"]).name.removesuffix(".txt") for row in rows]
    named = [(name if short.count(name) == 1 else row["system"], row) for name, row in zip(short, rows, strict=True)]
    if table == "labels":
        cells = [
            [f"{name}: {label}", *(_cell(scores, key) for key in scores)]
            for name, row in named
            for label, scores in row["labels"].items()
        ]
        print_table(["System and label", "Precision", "Recall", "F1"], cells)
        return
    wanted = _COLUMNS[table] if table else _COLUMNS["sari"] | _COLUMNS["statistics"]
    keys = [key for key in wanted if any(key in row for row in rows)]
    header = ["System", *(wanted[key].format(variant) for key in keys)]
    print_table(header, [[name, *(_cell(row, key) for key in keys)] for name, row in named])
