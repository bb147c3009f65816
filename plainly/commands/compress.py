"""`plainly compress`."""

import argparse

from plainly.commands.text_options import add_text_options, read_text
from plainly_core.command import Subparsers, add_command, progress
from plainly_core.errors import PlainlyError
from plainly_core.textio import open_output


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


def _compress(args: argparse.Namespace) -> None:
    """Shorten sentences by deleting words. Nothing is added."""
    from plainly import report
    from plainly.compressor import Compressor
    from treelabel.parsing import read_conllu

    if args.rate is not None and not 0 < args.rate <= 1:
        raise PlainlyError(f"--rate is the share of words to keep, above 0 and up to 1, not {args.rate:g}")
    if args.decoder == "viterbi" and (args.rate or args.keep):
        raise PlainlyError("--rate and --keep need --decoder tree")
    if args.conllu and args.text is not None:
        raise PlainlyError("--conllu reads -i FILE or standard input, not TEXT")
    compressor = Compressor(args.model, rate=args.rate, keep=args.keep, viterbi=args.decoder == "viterbi")
    if args.conllu:
        result = compressor.compress_trees(list(read_conllu(args.input or "-")))
    else:
        result = compressor.compress(read_text(args), lines=args.lines, track=progress)
    with open_output(args.output) as output:
        output.write(result.text if args.format == "text" else report.as_jsonl(result, by_lines=args.lines))
