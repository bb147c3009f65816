"""`plainly-rerank train`."""

import argparse
from pathlib import Path

from plainly_core.complexity import command as sentences
from plainly_core.errors import PlainlyError, require
from plainly_core.running.command import Subparsers, add_command
from rerank.models import SIMPLICITY, train_text_models, write_manifest


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "train", _train)
    parser.add_argument("--text", nargs="+", metavar="F", help="plain text, for fluency and adequacy")
    sentences.add_sentence_options(parser, required=False)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")


def _train(args: argparse.Namespace) -> None:
    """Train the three scorers: KenLM and Paragraph Vectors on plain text, and the CNN on levelled text."""
    if not (args.text or args.ratings or args.levels):
        raise PlainlyError("nothing to train on: give --text, and --ratings or --levels")
    # Bad labels or a missing library should show now, not after the slow models.
    labels = sentences.read_sentence_labels(args) if args.ratings or args.levels else None
    if args.text:
        require("kenlm", extra="kenlm")
        require("gensim", extra="doc2vec")
        train_text_models(args.text, args.output, seed=args.seed)
    if labels:
        sentences.train_and_report(args, labels, args.output / SIMPLICITY)
    write_manifest(args.output)
