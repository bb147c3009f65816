"""Finds out which Sockeye is installed, and runs it with our parts in place."""

import importlib
import importlib.metadata
import re
import sys
from typing import Any

from plainly_core.errors import PlainlyError, describe
from plainly_core.running.command import at_least


def stack_for(version: str) -> str:
    """We hook into Sockeye's internals, which differ in other releases."""
    if re.match(r"3\.1\.", version):
        return "pytorch"
    if re.fullmatch(r"1\.18\.(10[6-9]|11\d)", version):
        return "mxnet"
    raise PlainlyError(f"Sockeye {version} is not supported. Install Sockeye 3.1.34 or 1.18.106; see docs/sockeye.md")


def _installed_version() -> str:
    try:
        return importlib.metadata.version("sockeye")
    except importlib.metadata.PackageNotFoundError as error:
        raise PlainlyError("Sockeye is not installed. Run: pip install --no-deps sockeye==3.1.34") from error


def _add_train_options(add: Any) -> None:
    add("--complexity-weights", metavar="FILE", help="from `plainly weights`; without it the loss is Sockeye's own")
    add("--complexity-alpha", type=at_least(0, float), default=2.0, help="0 is plain cross-entropy (default: 2)")
    add("--complexity-mode", choices=["token", "paper"], default="token", help="paper is Algorithm 2 as written")
    add("--complexity-targets", metavar="FILE", help="the training targets, if --prepared-data hides them")
    add("--pretrained-embeddings", metavar="FILE", help="GloVe or word2vec vectors (Sockeye 1.18 only)")


def _add_translate_options(add: Any) -> None:
    add("--sibling-penalty", type=at_least(0, float), default=0.0, help="for each rank among siblings (delta)")
    add("--sibling-accumulate", action="store_true", help="keep the penalty in the running score")


def _run(command: str) -> None:
    stack = stack_for(_installed_version())
    # Sockeye's train module must load first: it starts its worker processes before MXNet or torch is imported.
    importlib.import_module("sockeye.train")
    from sockeye import arguments

    parser = arguments.ConfigArgumentParser(prog=f"python -m sockeye_ext.{command}")
    getattr(arguments, f"add_{command}_cli_args")(parser)
    add_ours = _add_train_options if command == "train" else _add_translate_options
    add_ours(parser.add_argument_group("Simplification").add_argument)
    args = parser.parse_args()
    if command == "translate" and args.sibling_penalty and args.sample is not None:
        raise PlainlyError("--sibling-penalty cannot be combined with --sample")
    importlib.import_module(f"sockeye_ext.{stack}.{'loss' if command == 'train' else 'search'}").install(args)
    sockeye = importlib.import_module(f"sockeye.{command}")
    (sockeye.train if command == "train" else sockeye.run_translate)(args)


def main(command: str) -> int:
    try:
        _run(command)
    except (PlainlyError, OSError) as error:
        print(f"sockeye_ext.{command}: error: {describe(error)}", file=sys.stderr)
        return 2
    return 0
