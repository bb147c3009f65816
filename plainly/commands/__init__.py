"""The `plainly` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import argparse
from collections.abc import Sequence

from plainly.commands import (
    check,
    complexity,
    compress,
    data,
    evaluate,
    ratings,
    serve,
    simplify,
    train,
    verify,
    weights,
)
from plainly_core.running.command import run


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="plainly", description="Make English text easier to read.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (simplify, check, serve, verify, compress, evaluate, ratings, complexity, weights, train, data):
        module.register(commands)
    return run(parser, argv)
