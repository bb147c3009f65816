"""`plainly train tree`."""

import argparse
import logging
from itertools import chain
from pathlib import Path

from plainly_core.errors import InputError, PlainlyError
from plainly_core.files.writing import is_stream
from plainly_core.running.command import Subparsers, add_command, add_device_option, at_least, progress
from plainly_core.running.devices import choose_device

logger = logging.getLogger(__name__)

_CORPUS = "Google's JSON, a two-column table, or line-aligned sentences, compressions and perhaps headlines"


def register(models: Subparsers) -> None:
    parser = add_command(models, "tree", _train)
    add_device_option(parser)
    add = parser.add_argument
    add("--compressions", nargs="+", metavar="F", help=_CORPUS)
    add("--conllu", metavar="FILE", help="trees for the --compressions, in place of spaCy's")
    add("--valid", nargs="+", metavar="F", help="compressions that choose how much to keep")
    add("--pairs", nargs="+", metavar="F", help="complex-simple pairs, in any layout that `data prepare` reads")
    add("--max-pairs", type=at_least(0), default=10_000, metavar="N", help="to parse for the CRF (default: 10000)")
    add("--table", nargs="+", default=[], metavar="F", help="PPDB, SimplePPDB++ or our own paraphrase tables")
    add("--text", nargs="+", metavar="F", help="plain text for the bigram model (default: the bundled one)")
    add("--spacy-model", default="en_core_web_sm", metavar="NAME")
    add("--epochs", type=at_least(1), default=5, metavar="N", help="default: %(default)s")
    add("--seed", type=at_least(0), default=1, metavar="N")
    add("-o", "--output", type=Path, required=True, metavar="DIR")


def _train(args: argparse.Namespace) -> None:
    """Train a tree labeller for `plainly compress` and `plainly simplify --engine tree`."""
    from plainly_core.corpora.pairs import read_corpus
    from plainly_core.english.tokens import tokens
    from plainly_core.files.textio import iter_lines
    from plainly_core.language_models.bigram import BigramModel
    from treelabel import corpus, examples, model, parsing, tables, training

    if not (args.compressions or args.pairs):
        raise PlainlyError("nothing to train on: give --compressions, --pairs or both")
    device = choose_device(args.device)
    for path in args.table:
        if not is_stream(path):  # a pipe cannot be read twice
            tables.check_has_rules(path)
    triples, valid = (corpus.read_triples(paths) if paths else [] for paths in (args.compressions, args.valid))
    given = list(parsing.read_conllu(args.conllu)) if args.conllu else None
    if given is not None and len(given) != len(triples):
        raise InputError(args.conllu, f"has {len(given)} trees, but there are {len(triples)} compressions")
    pairs = read_corpus(args.pairs)["train"] if args.pairs else []
    parser = parsing.Parser(args.spacy_model)

    if pairs or args.table:
        table = tables.build_table(chain(tables.learn_rules(pairs), *map(tables.iter_rules, args.table)))
    else:
        table = tables.read_table(model.BUNDLED / model.TABLE_FILE)
    logger.info("the table has paraphrases for %d phrases", len(table))
    if args.text:
        bigrams = BigramModel.train(tokens(line.lower()) for path in args.text for line in iter_lines(path))
    else:
        bigrams = BigramModel.load(model.BUNDLED / model.BIGRAM_FILE)

    def label(items: list[corpus.Triple], style: str, trees: list | None = None) -> list:
        parsed = trees or progress(parser.parse(item.sentence for item in items), "parsing", len(items))
        return examples.label(items, parsed, parser, table, style)

    labelled = label(triples, model.COMPRESS, given)
    labelled += label(examples.from_pairs(pairs, args.max_pairs, seed=args.seed), model.SIMPLIFY)
    held_out = label(valid, model.COMPRESS)
    trained = training.train(labelled, held_out, table, bigrams, epochs=args.epochs, seed=args.seed, device=device)
    trained.save(args.output)
