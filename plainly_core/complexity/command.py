"""The options and the report that `plainly train` and `plainly-rerank train` share."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from plainly_core.errors import PlainlyError
from plainly_core.running.command import add_device_option, at_least, print_table
from plainly_core.running.devices import choose_device

if TYPE_CHECKING:
    from plainly_core.complexity.labels import Agreement, Rated


def add_label_options(parser: argparse.ArgumentParser, item: str, *, required: bool = True) -> None:
    add = parser.add_mutually_exclusive_group(required=required).add_argument
    add("--ratings", metavar="FILE", help=f"{item}<TAB>rating rows; several ratings on a row are averaged")
    add("--levels", nargs="+", metavar="F", help="plain text, one file for each level, the easiest first")
    add = parser.add_argument
    add("--scale", nargs=2, type=float, metavar=("EASY", "HARD"), help="ends of the ratings (default: their range)")
    add("--vectors", metavar="FILE", help="GloVe or word2vec vectors (binary if named .bin), or spacy:MODEL")
    add("--seed", type=at_least(0), default=1, metavar="N")


def add_sentence_options(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    add_label_options(parser, "sentence", required=required)
    add = parser.add_argument
    add("--valid", metavar="FILE", help="ratings that choose the best epoch (default: 5%% of the training data)")
    add("--test", metavar="FILE", help="ratings to report on (default: 5%% of the training data)")
    add("--epochs", type=at_least(1), default=15, metavar="N", help="for the CNN (default: %(default)s)")
    add_device_option(parser)


def read_sentence_labels(args: argparse.Namespace) -> Sequence["Rated"]:
    """The training, validation and test sentences that the options name."""
    from plainly_core.complexity.labels import label_sentences, read_ratings, rescale, split

    if bool(args.valid) != bool(args.test):
        raise PlainlyError("give both --valid and --test, or neither")
    rated = read_ratings(args.ratings) if args.ratings else label_sentences(args.levels)
    if args.valid:
        return rescale([rated, read_ratings(args.valid), read_ratings(args.test)], args.scale)
    return split(rescale([rated], args.scale)[0], args.seed)


def train_and_report(args: argparse.Namespace, labels: Sequence["Rated"], path: str) -> None:
    from plainly_core.complexity.cnn import compare_with_length, train_sentence_complexity

    train, valid, test = labels
    device = choose_device(args.device)
    model = train_sentence_complexity(
        train, valid, vectors=args.vectors, epochs=args.epochs, seed=args.seed, device=device
    )
    model.save(path)
    print_agreement(compare_with_length(model, train, test))


def print_agreement(rows: Sequence["Agreement"]) -> None:
    print_table(["Model", "Correlation", "MSE"], [[r.model, f"{r.pearson:.3f}", f"{r.mse:.2f}"] for r in rows])
