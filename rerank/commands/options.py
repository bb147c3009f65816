"""The options that `run` and `tune` share."""

import argparse
import importlib
import sys
from collections.abc import Mapping

from plainly_core.errors import PlainlyError
from plainly_core.running.command import add_device_option, at_least
from rerank.nbest.formats import FORMATS
from rerank.nbest.reading import NBest
from rerank.reranker import GUARDS, Reranker
from rerank.scorers import Scorer


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("nbest", nargs="?", default="-", metavar="NBEST", help="the n-best list (default: standard input)")
    add("--source", metavar="F", help="one source a line; needed unless the list includes them")
    add("-o", "--output", default="-", metavar="FILE")
    add("--input-format", choices=["auto", *FORMATS], default="auto")
    add("--nbest-size", type=at_least(1), metavar="N", help="lines for each source in the plain format")
    add("--entities", metavar="F", help="restore placeholders with this file from `plainly data prepare`")
    add("--detokenize", action="store_true", help="join Moses tokens into ordinary text")
    add("--models", metavar="DIR", help="from `plainly-rerank train` (default: pretrained models)")
    add("--clusters", type=at_least(0), metavar="K", help="0 for none (default: 20 with --weights or --models)")
    add("--guards", choices=GUARDS, help="reject changes of meaning (default: meaning; with --weights, none)")
    add("--coverage", type=float, metavar="P", help="with --guards: the least probability that only asides are lost")
    add("--keep", action="append", default=[], metavar="TERM", help="reject candidates that lose this term")
    add("--scorer", action="append", default=[], metavar="NAME=MODULE:OBJECT", help="add a scorer of your own")
    add("--seed", type=at_least(0), default=1, metavar="N")
    add_device_option(parser)


def read_records(args: argparse.Namespace) -> NBest:
    return NBest(
        args.nbest,
        source=args.source,
        input_format=args.input_format,
        nbest_size=args.nbest_size,
        entities=args.entities,
        detokenize=args.detokenize,
    )


def _import_scorer(spec: str) -> tuple[str, Scorer]:
    name, _, target = spec.partition("=")
    module, _, attribute = target.partition(":")
    if not (name and module and attribute):
        raise PlainlyError(f"--scorer takes NAME=MODULE:OBJECT, not {spec!r}")
    if "" not in sys.path:
        sys.path.append("")  # a console script does not look in the current folder
    try:
        found = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise PlainlyError(f"--scorer {spec}: {error}") from error
    scorer = found() if isinstance(found, type) else found
    if not callable(scorer) or not hasattr(scorer, "higher_is_better"):
        raise PlainlyError(f"--scorer {spec}: a scorer is callable and has a higher_is_better attribute")
    return name, scorer


def build_reranker(args: argparse.Namespace, weights: str | Mapping[str, float] | None) -> Reranker:
    scorers = dict(map(_import_scorer, args.scorer))
    return Reranker(
        weights,
        models=args.models,
        clusters=args.clusters,
        scorers=scorers,
        guards=args.guards,
        coverage=args.coverage,
        keep=args.keep,
        seed=args.seed,
        device=args.device,
    )
