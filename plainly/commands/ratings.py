"""`plainly ratings`."""

import argparse
import json
from pathlib import Path
from typing import Any

from plainly.evaluation.ratings import ALL, by_length, read_means, summarise
from plainly.evaluation.study import SCALES, Study, design, write_sheet
from plainly.evaluation.systems import find_baseline, read_systems, system_names
from plainly.web import pages
from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.writing import open_output, write_lines
from plainly_core.running.command import Subparsers, add_command, at_least, print_table


def register(commands: Subparsers) -> None:
    group = commands.add_parser("ratings", help="Collect and analyse human ratings.")
    actions = group.add_subparsers(required=True, metavar="ACTION")

    add = add_command(actions, "sheet", _sheet).add_argument
    add("--source", required=True, metavar="F")
    add("--system", required=True, nargs="+", action="extend", metavar="F", help="outputs, one line a source")
    add("-o", "--output", required=True, metavar="FILE", help="the CSV sheet, to copy for each rater")
    add("--key", required=True, metavar="FILE", help="says whose output each row is; keep it from the raters")
    text = "; ".join(f"{paper}: {', '.join(scales)}" for paper, scales in SCALES.items())
    add("--scales", choices=SCALES, default="kriz", help=f"{text} (default: kriz)")
    add("--sample", type=at_least(1), metavar="N", help="sources to draw at random (default: all)")
    add("--seed", type=at_least(0), default=1, metavar="N")

    add = add_command(actions, "table", _table).add_argument
    add("sheets", nargs="+", metavar="SHEET", help="one for each rater")
    add("--key", required=True, metavar="FILE", help="from `plainly ratings sheet`")
    add("--baseline", metavar="NAME", help="the system that the others are tested against (default: the first)")
    add("--json", action="store_true", help="print one JSON object for each system")
    add("--html", metavar="FILE", help="also write the table with plots of the ratings against length")


def _sheet(args: argparse.Namespace) -> None:
    """Write a blind, shuffled sheet on which people rate outputs from 1 (worst) to 5 (best)."""
    for path in (args.output, args.key):
        if Path(path).is_file() and Path(path).stat().st_size:
            raise InputError(path, "exists, and ratings may depend on it. Choose another name, or delete it")
    if Path(args.output).resolve() == Path(args.key).resolve():
        raise PlainlyError("-o and --key name the same file")
    sources, systems = read_systems(args.source, args.system)
    named = dict(zip(system_names(args.system), systems, strict=True))
    study = design(sources, named, SCALES[args.scales], args.sample, args.seed)
    with open_output(args.output) as sheet, open_output(args.key) as key:
        write_sheet(study, sheet)
        sheet.flush()
        key.write(study.dump_key())


def _cell(found: dict[str, Any] | None) -> str:
    if found is None:
        return "–"
    interval = "" if found["margin"] is None else f" ± {found['margin']:.2f}"
    return f"{found['mean']:.2f}{interval}" + "*" * (found.get("p", 1) < 0.05)


def _table(args: argparse.Namespace) -> None:
    """Read filled sheets, and give each system's mean ratings with 95% intervals and significance."""
    if len({Path(path).resolve() for path in args.sheets}) < len(args.sheets):
        raise PlainlyError("a sheet is named twice, which would count its rater twice")
    study = Study.load(args.key)
    means = read_means(args.sheets, study)
    baseline = study.systems[find_baseline(args.baseline, study.systems)]
    rows = summarise(study, means, baseline)
    scales = (*study.scales, ALL)
    header = ["System", *map(str.capitalize, scales), "Len", "Sentences"]
    cells = [[r["system"], *(_cell(r.get(s)) for s in scales), f"{r['length']:.1f}", str(r["sentences"])] for r in rows]
    note = f"Means with 95% intervals. * differs from {baseline} at p < 0.05, by a paired t-test."
    if args.html:
        data = {"table": [header, *cells], "note": note, "systems": rows, "bands": by_length(study, means)}
        write_lines(args.html, [pages.page("ratings.html", data)])
    if args.json:
        print(*map(json.dumps, rows), sep="\n")
    elif args.html != "-":
        print_table(header, cells)
        print(note)
