"""`plainly train`."""

import argparse

from plainly.commands import train_neural, train_tree
from plainly_core.complexity import command as shared
from plainly_core.running.command import Subparsers, add_command, at_least


def register(commands: Subparsers) -> None:
    models = commands.add_parser("train", help="Train a model.").add_subparsers(required=True, metavar="MODEL")

    train_neural.register(models)
    train_tree.register(models)

    parser = add_command(models, "word-complexity", _word_complexity)
    shared.add_label_options(parser, "word")
    add = parser.add_argument
    add("--min-count", type=at_least(1), default=3, metavar="N", help="uses that a word needs with --levels")
    add("-o", "--output", required=True, metavar="FILE")

    parser = add_command(models, "sentence-complexity", _sentence_complexity)
    shared.add_sentence_options(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE")


def _word_complexity(args: argparse.Namespace) -> None:
    """Train the word complexity regression, and compare it with two baselines."""
    from plainly_core.complexity.labels import label_words, read_ratings, rescale
    from plainly_core.complexity.word import train_word_complexity

    if args.levels:
        rated = label_words(args.levels, min_count=args.min_count)
    else:
        (rated,) = rescale([read_ratings(args.ratings)], args.scale)
    model, table = train_word_complexity(rated, vectors=args.vectors, seed=args.seed)
    model.save(args.output)
    shared.print_agreement(table)


def _sentence_complexity(args: argparse.Namespace) -> None:
    """Train the sentence complexity CNN, and compare it with sentence length."""
    shared.train_and_report(args, shared.read_sentence_labels(args), args.output)
