"""`plainly check`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from plainly.checking import formats
from plainly.checking.findings import GRADE, MAX_WORDS, Checker, Report
from plainly.checking.project import files_in, read_settings
from plainly.commands.simplify import add_engine_options, build_engine
from plainly.commands.text_options import add_format_options
from plainly.documents.opening import Reading, open_document
from plainly.editing.editor import Editor
from plainly.editing.settings import make_settings
from plainly_core.errors import InputError, PlainlyError, describe
from plainly_core.running.command import Subparsers, add_command, at_least, progress

_LINES = {"text": formats.as_text, "json": formats.as_json, "github": formats.as_annotations}


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "check", _check)
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    add("--grade", type=at_least(0, float), metavar="G", help=f"the highest for a sentence (default: {GRADE:g})")
    add("--max-words", type=at_least(1), metavar="N", help=f"in a sentence (default: {MAX_WORDS})")
    add("--glossary", metavar="FILE", help="two columns: a term and its preferred wording")
    add("--keep", action="append", default=[], metavar="TERM", help="never report this term; may be repeated")
    add("--suggest", action="store_true", help="rewrite each hard sentence, which loads the models")
    add("--format", choices=[*_LINES, "sarif"], default="text")
    add("--config", type=Path, metavar="FILE", help="default: the nearest plainly.toml or pyproject.toml")
    add_format_options(parser)
    add_engine_options(parser)


def _checker(args: argparse.Namespace, settings: dict[str, Any]) -> Checker:
    terms: dict[str, Any] = {
        "glossary": args.glossary or settings.get("glossary"),
        "keep": [*args.keep, *settings.get("keep", ())],
    }
    return Checker(
        grade=settings.get("grade", GRADE) if args.grade is None else args.grade,
        max_words=args.max_words or settings.get("max-words", MAX_WORDS),
        editor=Editor(build_engine(args), make_settings(**terms)) if args.suggest else None,
        **terms,
    )


def _check(args: argparse.Namespace) -> int:
    """Report what is hard to read. The status is 0 if nothing is, 1 if something is, and 2 after a fault."""
    settings = read_settings(args.config)
    checker = _checker(args, settings)
    reading = Reading(args.input_format, args.column or settings.get("columns", ()))
    files = files_in(args.paths, settings, tables=bool(reading.columns))
    if not files and not settings.get("exclude"):
        raise PlainlyError(f"there is no document in {', '.join(args.paths)}")
    reports: list[Report] = []
    faults: list[str] = []
    for path in progress(files, "checking", len(files)):
        try:
            document = open_document(path, reading)
        except (InputError, OSError) as error:
            faults.append(formats.printable(describe(error)))
            print(f"plainly: error: {faults[-1]}", file=sys.stderr)
            continue
        reports.append(checker.check(document, path))
        for line in _LINES[args.format](reports[-1]) if args.format in _LINES else ():
            print(line)
    if args.format == "sarif":
        print(formats.as_sarif(reports, faults))
    for line in formats.ranking(reports) if args.format in ("text", "github") else ():
        print(line)
    return 2 if faults else int(any(report.findings for report in reports))
