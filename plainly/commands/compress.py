"""`plainly compress`."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from plainly.commands.text_options import INPUTS, add_text_options, check_output_name, edit_document
from plainly.documents.passage import Passage, Piece
from plainly.documents.places import Place
from plainly.editing.editor import Draft
from plainly.web import report
from plainly_core.errors import PlainlyError
from plainly_core.files.spool import Spool
from plainly_core.files.writing import write_parts
from plainly_core.running.command import Subparsers, add_command
from plainly_core.running.jobs import Job
from treelabel import BUNDLED

if TYPE_CHECKING:
    from plainly.compressor import Compressor
    from treelabel.tree import Tree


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


def _compress_trees(args: argparse.Namespace, compressor: "Compressor", batch: int) -> None:
    from treelabel.parsing import read_conllu

    def read() -> Iterator[tuple[int, "Tree"]]:
        """Each with its offset, as if their texts were the lines of a file."""
        check_output_name(args, written="text")
        start = 0
        for tree in read_conllu(args.input or "-"):
            yield start, tree
            start += len(tree.text) + 1

    def work(items: Sequence[tuple[int, "Tree"]]) -> list[str]:
        trees = [tree for _, tree in items]
        sentences = compressor.compress_trees([Place(0, tree.text) for tree in trees], iter(trees))
        if args.format == "text":
            return [sentence.text + "\n" for sentence in sentences]
        lines = (Passage((Piece(tree.text, start, start + len(tree.text)),)) for start, tree in items)
        return [report.as_jsonl(line, [s], by_lines=args.lines) for line, s in zip(lines, sentences, strict=True)]

    job = Job("compressing", lambda: Spool(read()), work, partial(write_parts, args.output), batch)
    job.run(vars(args), inputs=INPUTS, files=[args.model or BUNDLED])


def _compress(args: argparse.Namespace) -> None:
    """Shorten sentences by deleting words. Nothing is added."""
    from plainly.compressor import BATCH, Compressor

    if args.rate is not None and not 0 < args.rate <= 1:
        raise PlainlyError(f"--rate is the share of words to keep, above 0 and up to 1, not {args.rate:g}")
    if args.decoder == "viterbi" and (args.rate or args.keep):
        raise PlainlyError("--rate and --keep need --decoder tree")
    if args.conllu and args.text is not None:
        raise PlainlyError("--conllu reads -i FILE or standard input, not TEXT")
    compressor = Compressor(args.model, rate=args.rate, keep=args.keep, viterbi=args.decoder == "viterbi")
    if args.conllu:
        _compress_trees(args, compressor, BATCH)
        return

    def edit(places: Sequence[Place]) -> list[Draft]:
        return list(map(Draft, compressor.compress(places)))

    edit_document(args, "compressing", edit, batch=BATCH, files=[args.model or BUNDLED])
