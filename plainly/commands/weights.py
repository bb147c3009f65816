"""`plainly weights`."""

import argparse
from collections.abc import Iterator

from plainly_core.errors import InputError
from plainly_core.running.command import Subparsers, add_command


def register(commands: Subparsers) -> None:
    add = add_command(commands, "weights", _weights).add_argument
    add("targets", nargs="?", default="-", metavar="TARGET_TEXT", help="training targets, as whole words")
    add("-o", "--output", default="-", metavar="FILE")
    add("--model", metavar="FILE", help="from `plainly train word-complexity` (default: the bundled model)")


def _sentences(path: str) -> Iterator[list[str]]:
    from plainly_core.english.tokens import tokens
    from plainly_core.files.textio import iter_lines
    from plainly_core.method.loss_weights import has_subwords

    for number, line in enumerate(iter_lines(path), 1):
        fields = line.split()
        if has_subwords(fields):
            raise InputError(path, "this text is in subwords; give the targets as whole words", number)
        # A toolkit sees "well-known" whole or in parts, depending on the tokeniser, so both are listed.
        yield [token for field in fields for token in dict.fromkeys([*tokens(field), field])]


def _weights(args: argparse.Namespace) -> None:
    """Write the weights file for the complexity-weighted loss."""
    from plainly_core.complexity.word import WordComplexity
    from plainly_core.method.loss_weights import content_words, write_complexities

    words = content_words(_sentences(args.targets))
    if not words:
        raise InputError(args.targets, "holds no content words")
    scores = WordComplexity.load(args.model)(words)
    write_complexities(args.output, dict(zip(words, scores.tolist(), strict=True)))
