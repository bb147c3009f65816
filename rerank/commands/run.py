"""`plainly-rerank run`."""

import argparse
import logging
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count, repeat
from pathlib import Path

from plainly_core.english.tokens import words
from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.spool import Spool, trimmed
from plainly_core.files.textio import iter_lines
from plainly_core.files.writing import open_output
from plainly_core.records import Record, dump_record
from plainly_core.running.command import Subparsers, add_command
from plainly_core.running.jobs import Job
from rerank.commands.options import add_options, build_reranker, read_records
from rerank.guards import CRITIC

logger = logging.getLogger(__name__)

_Item = tuple[int, Record, int | None]  # its number, the record, and the length to match


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "run", _run)
    add_options(parser)
    add = parser.add_argument
    add("--weights", metavar="fa|fas|NAME=W,...|FILE", help="default: the simplest that keeps the meaning")
    add("--match-length", metavar="F", help="prefer candidates as long as the same line of this file")
    add("--length-offset", type=int, default=0, metavar="N", help="words to add to each --match-length line")
    add("--explain", action="store_true", help="write every candidate with its scores and cluster, as JSONL")
    add("--explain-to", metavar="FILE", help="write that JSONL here, beside the ordinary output")


def _read(args: argparse.Namespace) -> Iterable[_Item]:
    if args.length_offset and not args.match_length:
        raise PlainlyError("--length-offset needs --match-length")
    records = read_records(args)
    if not args.match_length:
        return zip(count(1), records, repeat(None))
    lines = trimmed(Spool(iter_lines(args.match_length)), len(records))
    if len(lines) != len(records):
        raise InputError(args.match_length, f"has {len(lines)} lines, but there are {len(records)} sources")
    return zip(count(1), records, (len(words(line)) + args.length_offset for line in lines))


def _write(args: argparse.Namespace, results: Iterable[tuple[str, str]]) -> None:
    with ExitStack() as stack:
        output = stack.enter_context(open_output(args.output))
        details = stack.enter_context(open_output(args.explain_to)) if args.explain_to else None
        for text, explained in results:
            print(explained if args.explain else text, file=output)
            if details:
                print(explained, file=details)
        output.flush()  # so that a full disk leaves neither file


def _run(args: argparse.Namespace) -> None:
    """Write one chosen sentence for each source."""
    if args.explain_to and args.output != "-" and Path(args.explain_to).resolve() == Path(args.output).resolve():
        raise PlainlyError("-o and --explain-to name the same file")
    reranker = build_reranker(args, args.weights)
    explain = bool(args.explain or args.explain_to)

    def choose(number: int, record: Record, length: int | None) -> tuple[str, str]:
        ranking = reranker.rerank(record.source, record.candidates, length=length, score_pruned=explain)
        if record.source.strip() and not ranking.candidates:
            logger.warning("source %d has no usable candidate, so it is written unchanged", number)
        details = (
            dump_record(Record(record.source, ranking.candidates, record.id), text=ranking.text) if explain else ""
        )
        # A source from JSON may hold line breaks, which would shift the lines after it.
        return " ".join(ranking.text.split()), details

    def work(items: Sequence[_Item]) -> list[tuple[str, str]]:
        return [choose(*item) for item in items]

    job = Job("reranking", partial(_read, args), work, partial(_write, args))
    job.run(
        vars(args), inputs=("nbest", "source", "entities", "match_length"), files=[args.weights, args.models, CRITIC]
    )
