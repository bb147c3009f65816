"""`plainly compress`."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from plainly.commands.text_options import INPUTS, add_text_options, read_blocks, write_texts
from plainly_core.errors import PlainlyError
from plainly_core.files.spool import Spool
from plainly_core.running.command import Subparsers, add_command
from plainly_core.running.jobs import Job
from treelabel.model import BUNDLED


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "compress", _compress)
    add_text_options(parser)
    add = parser.add_argument
    add(
        "--rate", type=float, metavar="R", help="the share of words to keep, above 0 and up to 1 (default: the model's)"
    )
    add("--format", choices=["text", "jsonl"], default="text")
    add("--conllu", action="store_true", help="the input is CoNLL-U; one line is written for each of its trees")
    add("--decoder", choices=["tree", "viterbi"], default="tree", help="viterbi is the paper's, and ignores grammar")
    add("--model", metavar="DIR", help="from `plainly train tree` (default: the bundled model)")


def _trees(path: str) -> Iterator[tuple[int, Any]]:
    """Each with its offset, as if their texts were the lines of a file."""
    from treelabel.parsing import read_conllu

    start = 0
    for tree in read_conllu(path):
        yield start, tree
        start += len(tree.text) + 1


def _compress(args: argparse.Namespace) -> None:
    """Shorten sentences by deleting words. Nothing is added."""
    from plainly.compressor import BATCH, Compressor
    from plainly.web import report

    if args.rate is not None and not 0 < args.rate <= 1:
        raise PlainlyError(f"--rate is the share of words to keep, above 0 and up to 1, not {args.rate:g}")
    if args.decoder == "viterbi" and (args.rate or args.keep):
        raise PlainlyError("--rate and --keep need --decoder tree")
    if args.conllu and args.text is not None:
        raise PlainlyError("--conllu reads -i FILE or standard input, not TEXT")
    compressor = Compressor(args.model, rate=args.rate, keep=args.keep, viterbi=args.decoder == "viterbi")

    def read() -> Any:
        return Spool(_trees(args.input or "-")) if args.conllu else read_blocks(args)

    def work(items: Sequence[Any]) -> list[str]:
        explain = args.format == "jsonl"
        results = compressor.compress_trees(items) if args.conllu else compressor.compress(items, explain=explain)
        return [r.text if args.format == "text" else report.as_jsonl(r, by_lines=args.lines) for r in results]

    job = Job("compressing", read, work, partial(write_texts, args.output), BATCH)
    job.run(vars(args), inputs=INPUTS, files=[args.model or BUNDLED])
