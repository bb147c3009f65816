"""`plainly evaluate`."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plainly.evaluation.named_sets import TEST_SETS, locate
from plainly.evaluation.systems import find_baseline, read_systems, system_names
from plainly_core.corpora.folder import data_folder
from plainly_core.errors import PlainlyError
from plainly_core.files.textio import read_aligned
from plainly_core.files.writing import write_lines
from plainly_core.metrics.references import read_references
from plainly_core.metrics.sari import VARIANTS, Sari
from plainly_core.running.command import Subparsers, add_command, at_least, print_table

_COLUMNS = {
    "sari": {
        "sari": "SARI ({})",
        "add": "Add",
        "keep": "Keep",
        "delete": "Delete",
        "oracle": "Oracle",
        "sari_low": "95% interval",
        "p_bootstrap": "p (bootstrap)",
        "p_t_test": "p (t-test)",
    },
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
    parser = add_command(commands, "evaluate", _evaluate)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--source", metavar="F")
    add("--test-set", choices=TEST_SETS, help="in place of --source and --refs; from $PLAINLY_DATA, or ./data")
    add = parser.add_argument
    add("--system", required=True, nargs="+", action="extend", metavar="F", help="outputs, one line a source")
    add("--refs", nargs="+", action="extend", metavar="F", help="each with one line a source")
    add("--sari", choices=VARIANTS, default="easse", help="its definition (default: easse)")
    add("--baseline", metavar="F", help="the --system that the others are tested against (default: the first)")
    add("--resamples", type=at_least(100), default=1000, metavar="N", help="for the bootstrap (default: 1000)")
    add("--seed", type=at_least(0), default=1, metavar="N")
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
    add("--html", metavar="FILE", help="also write a report with plots and the sentences side by side")


def _match_lists(systems: list[str], lists: list[str]) -> dict[str, str]:
    named = {system: path for path in lists for system in systems if Path(system).stem == Path(path).stem}
    if len(named) == len(set(named.values())) == len(lists):
        return named
    if len(lists) != len(systems):
        raise PlainlyError("give one --nbest file for each --system, or name each after its system")
    return dict(zip(systems, lists, strict=True))


def _cell(row: dict[str, Any], key: str) -> str:
    if key not in row:
        return "–"
    if key == "sari_low":
        return f"{row[key]:.2f} to {row['sari_high']:.2f}"
    if key.startswith("p_"):
        return "<0.001" if row[key] < 0.001 else f"{row[key]:.3f}"
    return f"{row[key]:.2f}" + "*" * (row.get(f"{key}_p", 1) < 0.001)


def _table(rows: Sequence[dict[str, Any]], table: str | None, variant: str) -> list[list[str]]:
    """With its header first."""
    named = list(zip(system_names([row["system"] for row in rows]), rows, strict=True))
    if table == "labels":
        cells = [
            [f"{name}: {label}", *(_cell(scores, key) for key in scores)]
            for name, row in named
            for label, scores in row["labels"].items()
        ]
        return [["System and label", "Precision", "Recall", "F1"], *cells]
    wanted = _COLUMNS[table] if table else _COLUMNS["sari"] | _COLUMNS["statistics"]
    keys = [key for key in wanted if any(key in row for row in rows)]
    header = ["System", *(wanted[key].format(variant) for key in keys)]
    return [header, *([name, *(_cell(row, key) for key in keys)] for name, row in named)]


def _evaluate(args: argparse.Namespace) -> None:
    """Score outputs against references: SARI with its significance, length, grade level and amount of rewriting."""
    from plainly.evaluation.comparison import comparison_page
    from plainly.evaluation.labels import evaluate_labels
    from plainly.evaluation.scores import Yardstick, describe_outputs, read_candidates
    from plainly_core.metrics.readability import readability

    if bool(args.refs) == bool(args.test_set):
        raise PlainlyError("give --source with --refs, or --test-set in place of both")
    source, refs = locate(args.test_set, data_folder()) if args.test_set else (args.source, args.refs)
    baseline = find_baseline(args.baseline, system_names(args.system), args.system)
    sources, systems = read_systems(source, args.system)
    yardstick = Yardstick(sources, read_references(refs, sources), Sari(args.sari), args.resamples, args.seed)
    lists = {s: read_candidates(path, sources) for s, path in _match_lists(args.system, args.nbest or []).items()}

    def wanted(table: str) -> bool:
        return bool(args.json or args.html) or args.table in (None, table)

    rows: list[dict[str, Any]] = [
        {"system": system, "variant": args.sari, "signature": yardstick.signature()} for system in args.system
    ]
    if wanted("sari"):
        statistics = yardstick.statistics(systems)
        rows = [row | scores for row, scores in zip(rows, yardstick.compare(statistics, baseline), strict=True)]
    for row, outputs in zip(rows, systems, strict=True):
        row |= describe_outputs(sources, outputs) if wanted("statistics") else {}
        row |= yardstick.describe_candidates(lists[row["system"]]) if row["system"] in lists else {}
        row |= readability(sources, outputs) if args.table == "readability" else {}
    if args.table == "labels":
        headlines = read_aligned([source, args.headlines])[1] if args.headlines else None
        scores = evaluate_labels(sources, systems, [first for first, *_ in yardstick.references], headlines, args.model)
        rows = [row | {"labels": labels} for row, labels in zip(rows, scores, strict=True)]
    if args.html:
        write_lines(args.html, [comparison_page(yardstick, systems, statistics, rows, _table(rows, None, args.sari))])
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
    elif args.html != "-":
        header, *cells = _table(rows, args.table, args.sari)
        print_table(header, cells)
        if wanted("sari"):
            print(f"Signature: {yardstick.signature()}\n")
