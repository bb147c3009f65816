"""`plainly verify`."""

import argparse
import logging
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from plainly.checking.formats import printable
from plainly.commands.text_options import add_format_options
from plainly.documents.opening import Reading, open_document
from plainly.web import pages
from plainly_core.files.textio import read_aligned
from plainly_core.files.writing import write_lines
from plainly_core.records import dump_line
from plainly_core.running.command import Subparsers, add_command, add_device_option, progress
from plainly_core.running.devices import choose_device

if TYPE_CHECKING:
    from plainly.checking.verifying import Pair

logger = logging.getLogger(__name__)


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "verify", _verify)
    add = parser.add_argument
    add("original", metavar="ORIGINAL")
    add("rewrite", metavar="REWRITE", help="in the same format or another")
    add("--lines", action="store_true", help="compare each line with the same line of the other")
    add("--format", choices=["text", "json", "html"], default="text")
    add("-o", "--output", default="-", metavar="FILE")
    add_format_options(parser)
    add_device_option(parser)


def _as_text(pair: "Pair", args: argparse.Namespace) -> Iterator[str]:
    if pair.changed or pair.omitted:
        yield f"{args.original}:{pair.original_line}: {pair.original}" if pair.original else f"{args.original}: nothing"
        yield f"{args.rewrite}:{pair.rewrite_line}: {pair.rewrite}" if pair.rewrite else f"{args.rewrite}: nothing"
        yield from (f"  changed (risk {pair.risk:.2f}): {reason}" for reason in pair.changed)
        yield from (f"  omitted: {reason}" for reason in pair.omitted)
        yield ""


def _verify(args: argparse.Namespace) -> int:
    """Show what a rewrite changed or invented, and what it left out. The status is 1 if it changed anything."""
    from plainly.checking.verifying import Verifier

    verifier = Verifier(device=choose_device(args.device))
    paths = [args.original, args.rewrite]
    if args.lines:
        found = verifier.lines(*read_aligned(paths))
    else:
        found = verifier.documents(*(open_document(path, Reading(args.input_format, args.column)) for path in paths))
    pairs = list(progress(found, "verifying"))
    if args.format == "html":
        write_lines(args.output, [pages.page("verified.html", [asdict(pair) for pair in pairs])])
    elif args.format == "json":
        write_lines(args.output, (dump_line(asdict(pair)) for pair in pairs))
    else:
        write_lines(args.output, (printable(line) for pair in pairs for line in _as_text(pair, args)))
    changed = sum(bool(pair.changed) for pair in pairs)
    omitting = sum(bool(pair.omitted) for pair in pairs)
    logger.info(
        "pairs: %d; with something changed or invented: %d; with something left out: %d", len(pairs), changed, omitting
    )
    return int(changed > 0)
