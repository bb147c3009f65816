"""`plainly-rerank tune`."""

import argparse
import logging

from plainly_core.metrics.references import read_references
from plainly_core.metrics.sari import VARIANTS, Sari
from plainly_core.running.command import Subparsers, add_command, progress
from rerank.commands.options import add_options, build_reranker, read_records
from rerank.reranker import CLUSTERS
from rerank.tuning import tune
from rerank.weights import write_weights

logger = logging.getLogger(__name__)


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "tune", _tune)
    add_options(parser)
    add = parser.add_argument
    add("--refs", required=True, nargs="+", action="extend", metavar="F", help="each with one line a source")
    add("--sari", choices=VARIANTS, default="easse", help="its definition (default: easse)")
    add("--scores", default="fluency,adequacy,simplicity", metavar="NAME,...", help="default: %(default)s")


def _tune(args: argparse.Namespace) -> None:
    """Find the weights that give the best SARI on validation data."""
    reranker = build_reranker(args, {name.strip(): 1.0 for name in args.scores.split(",")})
    records = read_records(args)
    references = read_references(args.refs, [record.source for record in records])
    tuned = tune(reranker, progress(records, "scoring"), references, Sari(args.sari), seed=args.seed)
    clusters = CLUSTERS if args.clusters is None else args.clusters
    write_weights(args.output, tuned.weights, sari=round(tuned.sari, 4), variant=args.sari, clusters=clusters)
    message = "SARI (%s): %.2f with equal weights, %.2f tuned, %.2f oracle"
    logger.info(message, args.sari, tuned.equal_weights_sari, tuned.sari, tuned.oracle)
