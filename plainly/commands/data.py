"""`plainly data fetch` and `plainly data prepare`."""

import argparse
from pathlib import Path

from plainly_core.corpora.folder import data_folder
from plainly_core.errors import PlainlyError
from plainly_core.running.command import Subparsers, add_command, at_least, print_table


def register(commands: Subparsers) -> None:
    group = commands.add_parser("data", help="Download and prepare corpora.")
    actions = group.add_subparsers(required=True, metavar="ACTION")

    parser = add_command(actions, "fetch", _fetch)
    parser.add_argument("names", nargs="*", metavar="NAME", help="corpora to download; give none to list them")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: $PLAINLY_DATA, or ./data")
    parser.add_argument("--mirror", metavar="URL", help="download each file from URL/HOST/PATH instead")

    parser = add_command(actions, "prepare", _prepare)
    add = parser.add_argument
    add(
        "--train",
        nargs="+",
        metavar="F",
        help="a TSV file, Newsela's aligned sentences, a WikiLarge folder, or two line-aligned files",
    )
    for split in ("valid", "test"):
        add(f"--{split}", nargs="+", metavar="F", help="a file of sources, and optionally a file of targets")
    add("--articles", metavar="DIR", help="Newsela or OneStopEnglish articles, to be sorted by level")
    add("--compressions", nargs="+", metavar="F", help="a compression corpus, to be split as in Bingel and Søgaard")
    add("--headlines", metavar="FILE", help="JSON with a sentence and its headline in each object, for --compressions")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--filter", action="store_true", help="leave out training pairs that are unchanged, unlike or add facts")
    add("--max-length", type=at_least(1), default=85, metavar="N", help="in tokens, for training (default: 85)")
    add("--spacy-model", default="en_core_web_sm", metavar="NAME", help="finds entities (default: %(default)s)")
    add("--keep-entities", action="store_true", help="leave names and numbers in place; needs no spaCy")
    add("--similar", type=at_least(0, float), metavar="R", help="also write the pairs that keep this share of length")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--subwords", type=at_least(0), default=0, metavar="N", help="learn N subword merges (default: none)")
    add("--subword-codes", metavar="FILE", help="apply the subwords.codes of an earlier run")


def _fetch(args: argparse.Namespace) -> None:
    """Download public corpora from their homes."""
    from plainly_core.corpora.fetch import catalogue, fetch

    corpora = catalogue()
    if not args.names:
        print_table(["Name", "Contents", "Licence"], [[n, c.contents, c.licence] for n, c in corpora.items()])
    for name in args.names:
        if name not in corpora:
            raise PlainlyError(f"there is no corpus called {name!r}. Choose from: {', '.join(corpora)}")
    for name in args.names:
        fetch(corpora[name], args.output or data_folder(), mirror=args.mirror)


def _prepare_compressions(args: argparse.Namespace) -> None:
    from treelabel.corpus import read_triples, split_triples, with_headlines, write_splits

    triples = read_triples(args.compressions)
    write_splits(split_triples(with_headlines(triples, args.headlines) if args.headlines else triples), args.output)


def _prepare(args: argparse.Namespace) -> None:
    """Tokenise a corpus and hide its entities, ready for a toolkit."""
    from plainly_core.corpora.articles import read_articles
    from plainly_core.corpora.filtering import PairFilter, select_pairs
    from plainly_core.corpora.pairs import Pair, read_corpus, read_line_aligned
    from plainly_core.corpora.prepare import prepare
    from plainly_core.files.textio import iter_lines
    from plainly_core.files.writing import write_lines

    if not (args.train or args.valid or args.test or args.articles or args.compressions):
        raise PlainlyError("nothing to prepare: give --train, --valid, --test, --articles or --compressions")
    if args.compressions:
        _prepare_compressions(args)
    if args.subwords and not args.train:
        raise PlainlyError("--subwords learns from --train. To apply learned subwords, give --subword-codes")
    levels = read_articles(args.articles) if args.articles else {}
    splits = read_corpus(args.train) if args.train else {}
    for split, paths in (("valid", args.valid), ("test", args.test)):
        if paths and len(paths) > 2:
            raise PlainlyError(f"--{split} takes a file of sources and at most one file of targets")
        if paths:
            alone = len(paths) == 1
            splits[split] = [Pair(s, None) for s in iter_lines(paths[0])] if alone else read_line_aligned(*paths)
    if "train" in splits:
        held_out = [pair.source for split, pairs in splits.items() if split != "train" for pair in pairs]
        splits["train"] = select_pairs(splits["train"], PairFilter() if args.filter else None, held_out=held_out)
    prepare(
        splits,
        args.output,
        spacy_model=None if args.keep_entities else args.spacy_model,
        max_length=args.max_length,
        merges=args.subwords,
        codes=args.subword_codes,
        similar=args.similar,
    )
    for level, paragraphs in levels.items():
        write_lines(args.output / f"level.{level}", paragraphs)
