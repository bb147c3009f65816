"""`plainly train neural`."""

import argparse
import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from plainly.proposers import BUNDLED
from plainly_core.errors import InputError, PlainlyError
from plainly_core.running.command import Subparsers, add_command, add_device_option, at_least, progress
from plainly_core.running.processes import Group, process_group

if TYPE_CHECKING:
    from plainly_core.corpora.pairs import Pair

_BACKBONE = "facebook/bart-base"
_RANK = 32


def register(models: Subparsers) -> None:
    parser = add_command(models, "neural", _train)
    add_device_option(parser, "auto")
    add = parser.add_argument
    add("--train", nargs="+", required=True, metavar="F", help="pairs, in any layout that `data prepare` reads")
    add("--valid", nargs="+", metavar="F", help="pairs that choose the best epoch (default: 2%% of --train)")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="run the command again to resume")
    add("--filter", choices=["full", "rules", "none"], default="full", help="full is the rules, then entailment")
    add("--sample", type=at_least(1), metavar="N", help="keep only N instructive pairs before checking entailment")
    add("--start-from", metavar="DIR", help="go on from the adapter in this folder, or from `bundled`")
    add("--backbone", metavar="NAME", help=f"a BART model on the hub, or its folder (default: {_BACKBONE})")
    add("--entailment-model", metavar="NAME", help="on the hub, or its folder")
    add("--complexity-alpha", type=at_least(0, float), default=2.0, metavar="A", help="0 is plain cross-entropy")
    add("--rank", type=at_least(1), metavar="N", help=f"of a new adapter (default: {_RANK})")
    add("--epochs", type=at_least(1), default=3, metavar="N", help="default: %(default)s")
    add("--batch-size", type=at_least(1), default=16, metavar="N", help="in pairs (default: %(default)s)")
    add("--learning-rate", type=at_least(0, float), default=5e-4, metavar="R", help="default: %(default)s")
    add("--seed", type=at_least(0), default=1, metavar="N")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--bfloat16", action="store_true", help="16-bit arithmetic on a CPU that has it")
    add("--int8", action="store_true", help="8-bit arithmetic on one CPU core for each process")


def _filtered(args: argparse.Namespace, device: str, group: Group) -> list["Pair"]:
    """The pairs to train on. They are kept in the folder, to be read and so that resuming need not filter again."""
    from plainly.neural.pairs import filter_by_entailment, filter_by_rules, most_instructive
    from plainly_core.corpora.filtering import select_pairs
    from plainly_core.corpora.pairs import read_corpus, read_tsv
    from plainly_core.english.tokens import plain_typography
    from plainly_core.files.writing import write_lines
    from rerank.guards.entailment import DEFAULT_MODEL, Entailment

    pairs = read_corpus(args.train)["train"]
    if not any(pair.source and pair.target for pair in pairs):
        raise InputError(args.train[-1], "holds no pair of a complex and a simple sentence")
    sampling = (args.sample, args.seed) if args.sample else ()
    key = hashlib.sha256(repr((args.filter, args.entailment_model, pairs, *sampling)).encode()).hexdigest()
    path = args.output / f"pairs-{key[:8]}.tsv"
    if not group.from_leader(path.exists):
        pairs = select_pairs(pairs, None) if args.filter == "none" else filter_by_rules(pairs)
        if args.sample:
            pairs = most_instructive(pairs, args.sample, args.seed)
        if args.filter == "full":
            model = Entailment(args.entailment_model or DEFAULT_MODEL, device=device)
            pairs = filter_by_entailment(pairs, model, group)
        rows = [f"{plain_typography(pair.source)}\t{plain_typography(pair.target or '')}" for pair in pairs]
        if group.leads:
            write_lines(path, ["complex\tsimple", *rows])
    return group.from_leader(lambda: list(read_tsv(path)))


def _train(args: argparse.Namespace) -> None:
    """Train an adapter for `plainly simplify --model` on complex-simple pairs."""
    from plainly.neural.adapter import Adapter
    from plainly.neural.training import Settings, train_adapter
    from plainly_core.corpora.pairs import read_corpus
    from plainly_core.running.devices import choose_device, cpu_has_bfloat16

    device = choose_device(args.device)
    if args.int8 and device != "cpu":
        raise PlainlyError("--int8 is for the CPU; add --device cpu, or leave it out")
    if args.bfloat16 and device == "cpu" and not cpu_has_bfloat16():
        raise PlainlyError("this CPU has no bfloat16 arithmetic, so --bfloat16 would be very slow; use --int8")
    valid = None
    if args.valid:
        splits = read_corpus(args.valid)
        if "valid" not in splits and Path(args.valid[0]).is_dir():
            raise InputError(args.valid[0], "has no validation split, *.ori.valid.src")
        valid = [pair for pair in splits.get("valid") or splits["train"] if pair.source and pair.target]
    start = None
    if args.start_from:
        if Path(args.start_from).resolve() == args.output.resolve():
            raise PlainlyError("-o must be another folder than --start-from, whose adapter would be replaced")
        start = Adapter.load(BUNDLED if args.start_from == "bundled" else args.start_from)
        if args.rank not in (None, start.rank):
            raise PlainlyError(f"the adapter in --start-from has rank {start.rank}; leave out --rank")
    name = args.backbone or (start.backbone if start else _BACKBONE)
    rank = start.rank if start else args.rank or _RANK
    # The adapter records its backbone, and must find it again from any folder.
    backbone = str(Path(name).resolve()) if Path(name).is_dir() else name
    settings = Settings(
        backbone, args.complexity_alpha, rank, args.epochs, args.batch_size, args.learning_rate, args.seed
    )
    with process_group() as group:
        pairs = _filtered(args, device, group)
        loss = train_adapter(
            pairs,
            valid,
            args.output,
            settings,
            start=start,
            device=device,
            bfloat16=args.bfloat16,
            int8=args.int8,
            group=group,
            track=progress,
        )
    if group.leads:
        print(f"{args.output}: validation loss {loss:.4f}")
