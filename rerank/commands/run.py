"""`plainly-rerank run`."""

import argparse
import logging
from contextlib import ExitStack

from plainly_core.command import Subparsers, add_command, progress
from plainly_core.errors import InputError, PlainlyError
from plainly_core.records import Record, dump_record
from plainly_core.textio import open_output, read_lines
from plainly_core.tokens import words
from rerank.commands.options import add_options, build_reranker, read_records

logger = logging.getLogger(__name__)


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "run", _run)
    add_options(parser)
    add = parser.add_argument
    add("--weights", default="fas", metavar="fa|fas|NAME=W,...|FILE", help="default: fas")
    add("--match-length", metavar="F", help="prefer candidates as long as the same line of this file")
    add("--length-offset", type=int, default=0, metavar="N", help="words to add to each --match-length line")
    add("--explain", action="store_true", help="write every candidate with its scores and cluster, as JSONL")
    add("--explain-to", metavar="FILE", help="write that JSONL here, beside the ordinary output")


def _lengths(args: argparse.Namespace, count: int) -> list[int | None]:
    if not args.match_length:
        if args.length_offset:
            raise PlainlyError("--length-offset needs --match-length")
        return [None] * count
    lines = read_lines(args.match_length)
    if len(lines) != count:
        raise InputError(args.match_length, f"has {len(lines)} lines, but there are {count} sources")
    return [len(words(line)) + args.length_offset for line in lines]


def _run(args: argparse.Namespace) -> None:
    """Write one chosen sentence for each source."""
    reranker = build_reranker(args, args.weights)
    records = read_records(args)
    work = zip(records, _lengths(args, len(records)), strict=True)
    with ExitStack() as stack:
        output = stack.enter_context(open_output(args.output))
        details = stack.enter_context(open_output(args.explain_to)) if args.explain_to else None
        for number, (record, length) in enumerate(progress(work, "reranking", len(records)), 1):
            explain = args.explain or details is not None
            ranking = reranker.rerank(record.source, record.candidates, length=length, score_pruned=explain)
            if record.source.strip() and not ranking.candidates:
                logger.warning("source %d has no usable candidate, so it is written unchanged", number)
            explained = dump_record(Record(record.source, ranking.candidates, record.id), text=ranking.text)
            # A source from JSON may hold line breaks, which would shift the lines after it.
            print(explained if args.explain else " ".join(ranking.text.split()), file=output)
            if details:
                print(explained, file=details)
