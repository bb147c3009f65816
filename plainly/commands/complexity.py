"""`plainly complexity`."""

import argparse

from plainly_core.running.command import Subparsers, add_command, add_device_option
from plainly_core.running.devices import choose_device


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "complexity", _complexity)
    add_device_option(parser)
    add = parser.add_argument
    add("unit", choices=["words", "sentences"])
    add("-i", "--input", default="-", metavar="FILE", help="one item a line (default: standard input)")
    add("-o", "--output", default="-", metavar="FILE")
    add("--model", metavar="FILE", help="from `plainly train` (default: the bundled model)")


def _complexity(args: argparse.Namespace) -> None:
    """Rate words or sentences from 0 (easy) to 4 (hard)."""
    from plainly_core.files.textio import iter_sentences
    from plainly_core.files.writing import write_lines

    # A tab inside an item would add a column.
    items = [line.strip().replace("\t", " ") for line in iter_sentences(args.input)]
    if args.unit == "words":
        from plainly_core.complexity.word import WordComplexity

        scores = WordComplexity.load(args.model)(items)
    else:
        from plainly_core.complexity.cnn import SentenceComplexity

        scores = SentenceComplexity.load(args.model).to(choose_device(args.device)).predict(items)
    write_lines(args.output, (item and f"{item}\t{score:.2f}" for item, score in zip(items, scores, strict=True)))
