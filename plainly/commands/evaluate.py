"""`plainly evaluate`."""

import argparse
import json
from pathlib import Path
from typing import Any

from plainly.evaluation.metrics import FKGL, METRICS, Metrics
from plainly.evaluation.named_sets import TEST_SETS, locate
from plainly.evaluation.systems import find_baseline, read_systems, system_names
from plainly.evaluation.tables import COLUMNS, as_latex, cells_of
from plainly_core.corpora.folder import data_folder
from plainly_core.errors import PlainlyError
from plainly_core.files.textio import read_aligned
from plainly_core.files.writing import write_lines
from plainly_core.metrics.references import read_references
from plainly_core.metrics.sari import VARIANTS, Sari
from plainly_core.records import dump_line
from plainly_core.running.command import Subparsers, add_command, add_device_option, at_least, print_table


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
    add("--table", choices=[*COLUMNS, "labels"], help="the last two are Bingel and Søgaard's")
    add("--headlines", metavar="F", help="for labels: where to look for paraphrases (default: the first --refs)")
    add("--model", metavar="DIR", help="for labels: the tree model whose paraphrases count (default: the bundled one)")
    add("--fkgl", choices=FKGL, default="words", help="easse counts as EASSE does (default: words)")
    add("--metrics", nargs="+", action="extend", default=[], choices=METRICS, metavar="NAME", help=", ".join(METRICS))
    add("--sentences", metavar="FILE", help="also write the scores of each output, as JSONL")
    add_device_option(parser)
    add("--latex", action="store_true", help="print the table for LaTeX")
    add("--json", action="store_true", help="print one JSON object for each system")
    add("--html", metavar="FILE", help="also write a report with plots and the sentences side by side")


def _match_lists(systems: list[str], lists: list[str]) -> dict[str, str]:
    named = {system: path for path in lists for system in systems if Path(system).stem == Path(path).stem}
    if len(named) == len(set(named.values())) == len(lists):
        return named
    if len(lists) != len(systems):
        raise PlainlyError("give one --nbest file for each --system, or name each after its system")
    return dict(zip(systems, lists, strict=True))


def _evaluate(args: argparse.Namespace) -> None:
    """Score outputs against references: SARI with its significance, length, grade level and amount of rewriting."""
    from plainly.evaluation.comparison import comparison_page
    from plainly.evaluation.labels import evaluate_labels
    from plainly.evaluation.scores import Yardstick, describe_outputs, read_candidates, sentence_rows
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
    metrics = Metrics(args.metrics, device=args.device)
    sentences = []
    for row, outputs in zip(rows, systems, strict=True):
        totals, each = metrics.score(yardstick, outputs)
        row |= totals
        if args.sentences:
            sentences += [
                {"system": row["system"], **own} for own in sentence_rows(yardstick, outputs, args.fkgl, each)
            ]
        row |= describe_outputs(sources, outputs, args.fkgl) if wanted("statistics") else {}
        row |= yardstick.describe_candidates(lists[row["system"]]) if row["system"] in lists else {}
        row |= readability(sources, outputs) if args.table == "readability" else {}
    if args.table == "labels":
        headlines = read_aligned([source, args.headlines])[1] if args.headlines else None
        scores = evaluate_labels(sources, systems, [first for first, *_ in yardstick.references], headlines, args.model)
        rows = [row | {"labels": labels} for row, labels in zip(rows, scores, strict=True)]
    if args.html:
        write_lines(args.html, [comparison_page(yardstick, systems, statistics, rows, cells_of(rows, None, args.sari))])
    if args.sentences:
        write_lines(args.sentences, map(dump_line, sentences))
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
    elif args.latex:
        print(f"% {yardstick.signature()}", as_latex(cells_of(rows, args.table, args.sari)), sep="\n")
    elif "-" not in (args.html, args.sentences):
        header, *cells = cells_of(rows, args.table, args.sari)
        print_table(header, cells)
        if wanted("sari"):
            print(f"Signature: {yardstick.signature()}\n")
