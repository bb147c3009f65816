"""`plainly simplify`."""

import argparse

from plainly.commands.text_options import add_text_options, edit_document
from plainly.editing.consistency import Wordings
from plainly.editing.editor import Editor
from plainly.editing.engine import Engine
from plainly.editing.levels import LEVELS
from plainly.editing.settings import make_settings
from plainly.proposers import BUNDLED, ENGINES
from plainly_core.running.command import Subparsers, add_command, add_device_option, at_least
from rerank.guards import CRITIC
from treelabel import BUNDLED as TREE_MODEL

_BATCH = 32  # passages, whose sentences the cores share


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--engine", choices=ENGINES, help="tree only deletes and swaps (default: neural, or that of --model)")
    add(
        "--model", metavar="DIR|NAME", help="from `plainly train` (default: the bundled model), or the endpoint's model"
    )
    add("--endpoint", metavar="URL", help="for --engine llm: a server with OpenAI's API, which is sent your text")
    add("--backbone", metavar="DIR", help="a local copy of the adapter's backbone")
    add_device_option(parser)


def build_engine(args: argparse.Namespace) -> Engine:
    return Engine(args.engine, model=args.model, backbone=args.backbone, endpoint=args.endpoint, device=args.device)


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "simplify", _simplify)
    add_text_options(parser)
    add = parser.add_argument
    add("--level", choices=LEVELS, default="medium", help="strong may leave out details (default: medium)")
    add("--grade", type=at_least(0, float), metavar="G", help="make only the edits that a sentence needs to reach it")
    add("--glossary", metavar="FILE", help="two columns: a term and its preferred wording")
    add("--nbest", type=at_least(1), metavar="N", help="versions of each sentence (default: 1)")
    add("--format", choices=["text", "jsonl", "html"], default="text", help="text is the input's own format")
    add_engine_options(parser)


def _simplify(args: argparse.Namespace) -> None:
    """Rewrite text so that it is easier to read."""
    settings = make_settings(
        args.level, keep=args.keep, glossary=args.glossary, nbest=args.nbest or 1, grade=args.grade
    )
    editor = Editor(build_engine(args), settings)
    files = [args.glossary, None if args.endpoint else args.model, args.backbone, BUNDLED, CRITIC, TREE_MODEL]
    # An answer from a server may cost money, so each is kept at once.
    batch = 1 if args.endpoint else _BATCH
    edit_document(args, "simplifying", editor.drafts, batch=batch, files=files, wordings=Wordings())
