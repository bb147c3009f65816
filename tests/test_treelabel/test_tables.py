import gzip
import json
import math

import pytest

from plainly_core.corpora.pairs import Pair
from plainly_core.errors import InputError
from plainly_core.language_models.bigram import BigramModel
from support import needs
from treelabel.corpus import Triple, read_triples
from treelabel.parsing import Parser
from treelabel.swaps import best_swaps
from treelabel.tables import build_table, iter_rules, learn_rules, read_table, write_table


def ppdb(phrase, paraphrase, cost, label=""):
    return f"[VB] ||| {phrase} ||| {paraphrase} ||| AGigaSim=NA p(e|f)={cost} p(f|e)=9 ||| 0-0" + (
        label and f" ||| {label}"
    )


def test_ppdb_rules_must_simplify_and_go_by_frequency_times_probability(write, tmp_path):
    lines = [
        ppdb("purchase", "shop", 0.1),
        ppdb("purchase", "buy", 0.5, "Equivalence"),
        ppdb("purchase", "get", 9),
        ppdb("purchase", "sell", 0.1, "Exclusion"),
        ppdb("purchase", "take", "NA"),
        ppdb("buy", "purchase", 0.1),
        ppdb("purchase [NP,1]", "buy [NP,1]", 0.1),
        ppdb("eleven", "two", 0.1),
        ppdb("insufficient", "sufficient", 0.1),
    ]
    table = build_table(iter_rules(write("ppdb.gz", gzip.compress("\n".join(lines).encode()))))
    assert table == {"purchase": [("buy", math.exp(-0.5)), ("shop", math.exp(-0.1)), ("get", math.exp(-9))]}
    write_table(tmp_path / "table", table)
    assert [text for text, _ in read_table(tmp_path / "table")["purchase"]] == ["buy", "shop", "get"]


def test_the_feature_names_of_ppdb_2(write):
    line = "[JJ] ||| enormous ||| big ||| PPDB2.0Score=4 -logp(e1|e2)=3 -logp(e2|e1)=2 ||| 0-0 ||| Equivalence"
    assert list(iter_rules(write("ppdb", [line]))) == [("enormous", "big", math.exp(-2))]


def test_a_table_that_yields_no_rule_is_an_error(write, plainly_cli, tmp_path):
    pairs, table = write("pairs.tsv", ["It is enormous.\tIt is big."]), write("ppdb", [ppdb("buy", "purchase", 1)])
    command = ["train", "tree", "--pairs", pairs, "--table", table, "-o", tmp_path / "model"]
    assert "ppdb: holds no rule" in plainly_cli(*command, status=2).err


def test_simple_ppdb_says_which_side_is_harder(write):
    rules = iter_rules(write("simple", ["purchase\tbuy\t0.8\t5.0", "use\tutilize\t-1.1\t4.0"]))
    assert list(rules) == [("purchase", "buy", 1.0), ("utilize", "use", math.exp(-1))]


def test_a_bad_rule_is_named(write):
    with pytest.raises(InputError, match="line 2: expected LHS"):
        list(iter_rules(write("ppdb", [ppdb("a", "b", 1), "[X] ||| a"])))


def test_a_rule_is_learned_only_from_several_sentences():
    pairs = [Pair(f"We purchased a {noun}.", f"We bought a {noun}.") for noun in ("car", "dog", "hat")]
    pairs += [Pair("It is enormous.", "It is red.")] * 5
    assert list(learn_rules(pairs)) == [("purchased", "bought", 3 / 8)]


@needs("en_core_web_sm", "lemminflect")
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She purchases a car.", ["buys"]),
        ("They have purchased a car.", ["bought"]),
        ("The physicians left.", ["doctors"]),
        ("He visited Physician Street.", []),
        ("It consists of wood.", []),  # "has of" is not English
    ],
)
def test_a_swap_is_inflected_and_fits_its_context(sentence, expected):
    text = "she buys a car . they have bought a car . the doctors left . it has wood . it consists of wood ."
    table = {"purchase": [("buy", 1.0)], "physician": [("doctor", 1.0)], "consists": [("has", 1.0)]}
    (tree,) = Parser().parse([sentence])
    assert [swap.text for swap in best_swaps(tree, table, BigramModel.train([text.split()], min_count=1))] == expected


GOOGLE = {"graph": {"sentence": "A ``big'' dog, Bo."}, "headline": "Dog", "compression": {"text": "A dog."}}


@pytest.mark.parametrize(
    ("content", "headline"),
    [
        (gzip.compress(f"{json.dumps(GOOGLE, indent=2)}\n\n".encode() * 2, mtime=0), "Dog"),
        (["original,compressed", *['"A “big” dog, Bo.",A dog.'] * 2], ""),
        (["A “big” dog, Bo.\tA dog."] * 2, ""),
    ],
    ids=["google", "csv", "tsv"],
)
def test_compression_corpora(write, content, headline):
    assert read_triples([write("corpus", content)]) == [Triple("A “big” dog, Bo.", "A dog.", headline)] * 2


def test_a_bad_google_object_is_named(write):
    with pytest.raises(InputError, match="line 2: expected Google's format"):
        read_triples([write("corpus", [json.dumps(GOOGLE), "{}"])])


def test_probability_zero_strikes_a_rule_out():
    good, bad = ("enormous", "big", 0.5), ("purchase", "buy", 0.5)
    assert list(build_table([bad, good, ("purchase", "buy", 0), bad])) == ["enormous"]
