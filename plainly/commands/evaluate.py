"""`plainly evaluate`."""

import argparse
import json
from pathlib import Path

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
    add("--table", choices=list(_COLUMNS), help="print only these columns")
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
    from plainly.evaluation import evaluate, read_candidates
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
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
        return
    wanted = _COLUMNS[args.table] if args.table else _COLUMNS["sari"] | _COLUMNS["statistics"]
    keys = [key for key in wanted if any(key in row for row in rows)]
    names = [Path(system).name.removesuffix(".txt") for system in args.system]
    print_table(
        ["System", *(wanted[key].format(args.sari) for key in keys)],
        [
            [
                name if names.count(name) == 1 else row["system"],
                *(f"{row[k]:.2f}" if k in row else "–" for k in keys),
            ]
            for name, row in zip(names, rows, strict=True)
        ],
    )
