"""The `plainly-rerank` command."""

import argparse
from collections.abc import Sequence

from plainly_core.running import command
from rerank.commands import run, train, tune


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="plainly-rerank", description="Choose simple sentences from n-best lists.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (run, train, tune):
        module.register(commands)
    return command.run(parser, argv)
