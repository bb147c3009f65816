"""Labels, pruning and clean output, on trees built by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly_core.errors import InputError
from treelabel.evaluation import label_scores
from treelabel.grammar import Constraints, constraints
from treelabel.labels import BYPASS, DELETE, LEAVE, PARAPHRASE, Example, kept_tokens, node_labels, states, swaps_made
from treelabel.model import TreeModel
from treelabel.parsing import read_conllu
from treelabel.pruning import prune
from treelabel.realise import realise
from treelabel.swaps import Swap
from treelabel.tree import ROOT, Token, Tree


def tree(rows):
    """Each item is text/relation/head, counting from 0; "+" after the text means no space follows."""
    tokens = []
    for item in rows.split():
        text, relation, head = item.split("/")
        word, tag = text.removesuffix("+"), "DT" if relation == "det" else ""
        tokens.append(Token(word, " " * (word == text), word.lower(), "", tag, relation, int(head)))
    return Tree(tuple(tokens))


OWL = tree(
    "In/prep/12 1990+/pobj/0 ,/punct/12 an/det/5 old/amod/5 owl+/nsubj/12 ,/punct/5 Bo/appos/5 (+/punct/9 six+/appos/7 "
    ")+/punct/9 ,/punct/5 purchased/ROOT/-1 a/det/15 big/amod/15 egg+/dobj/12 ./punct/12"
)


@pytest.fixture(scope="module")
def bigrams():
    return TreeModel.load().bigrams


def bits(sentence, without):
    return sum(1 << node for node, token in enumerate(sentence.tokens) if token.text not in without.split())


def test_labels_go_on_the_highest_deleted_and_the_lowest_covering_node():
    kept = kept_tokens(OWL, ["an", "old", "owl", "purchased", "a", "big", "egg", "."])
    offered = [Swap(14, 16, OWL.lowest_cover(14, 16), "whopper", 1), Swap(12, 13, 12, "bought", 1)]
    labels = node_labels(OWL, kept, swaps_made(OWL, offered, ["owl", "gets", "whopper"]))
    marked = {(node, label) for node, label in enumerate(labels) if label != LEAVE}
    assert marked == {(0, DELETE), (2, DELETE), (6, DELETE), (7, DELETE), (11, DELETE), (15, PARAPHRASE)}


def test_a_dropped_head_with_kept_dependents_is_leave_in_the_papers_labels():
    sentence = tree("Police/nsubj/1 said/ROOT/-1 he/nsubj/3 left/ccomp/1")
    kept = kept_tokens(sentence, ["he", "left"])
    assert states(sentence, kept, []) == [DELETE, BYPASS, LEAVE, LEAVE]
    assert node_labels(sentence, kept, []) == [DELETE, LEAVE, LEAVE, LEAVE]


def test_label_scores_by_hand():
    sentence = tree("a/nsubj/1 b/ROOT/-1 c/prep/1 d/pobj/2")
    system, gold = ([Example(sentence, kept, [], "")] for kept in ([1, 1, 1, 0], [1, 1, 0, 0]))
    scores = label_scores(system, gold)
    assert scores["tokens Delete"] == pytest.approx({"precision": 100, "recall": 50, "f1": 200 / 3})
    assert (scores["subtrees Delete"]["f1"], scores["tokens Kept"]["f1"]) == (0, 80)


@pytest.mark.parametrize(
    ("without", "expected"),
    [
        ("In 1990", "An old owl, Bo (six), purchased a big egg."),
        ("six", "In 1990, an old owl, Bo, purchased a big egg."),
        ("Bo six", "In 1990, an old owl purchased a big egg."),
        ("In 1990 old Bo six big", "An owl purchased an egg."),
    ],
)
def test_clean_output(bigrams, without, expected):
    assert realise(OWL, constraints(OWL, bigrams).is_mark, bits(OWL, without)) == expected


def test_swaps_get_their_article_and_capital(bigrams):
    swaps = [Swap(0, 1, 0, "during", 1), Swap(4, 5, 4, "very old", 1)]
    found = realise(OWL, constraints(OWL, bigrams).is_mark, bits(OWL, "Bo six"), swaps)
    assert found == "During 1990, a very old owl purchased a big egg."


def test_arguments_and_negations_survive_any_pruning(bigrams):
    sentence = tree("The/det/2 old/amod/2 dog/nsubj/5 did/aux/5 not/neg/5 eat/ROOT/-1 it/dobj/5 today/npadvmod/5")
    rules = constraints(sentence, bigrams)
    options = prune(sentence, rules, [-1.0] * 8)
    assert realise(sentence, rules.is_mark, options[min(options)][1]) == "The dog did not eat it."


@st.composite
def forests(draw):
    """Any shape, so several roots and crossing arcs too."""
    order = draw(st.permutations(range(draw(st.integers(1, 7)))))
    heads = [0] * len(order)
    for position, node in enumerate(order):
        heads[node] = draw(st.sampled_from([ROOT, *order[:position]]))
    flags = st.lists(st.booleans(), min_size=len(heads), max_size=len(heads))
    required = [flag and head != ROOT for flag, head in zip(draw(flags), heads, strict=True)]
    gains = draw(st.lists(st.integers(-5, 5), min_size=len(heads), max_size=len(heads)))
    return heads, required, draw(st.sampled_from([0, *(1 << node for node in order)])), gains


@given(forests())
def test_pruning_equals_brute_force(case):
    heads, required, forced, gains = case
    nodes = range(len(heads))

    def allowed(kept):
        stays = [kept >> node & 1 for node in nodes]
        attached = all(stays[heads[node]] for node in nodes if stays[node] and heads[node] != ROOT)
        return attached and not forced & ~kept and all(stays[n] for n in nodes if required[n] and stays[heads[n]])

    expected = {}
    for kept in filter(allowed, range(1, 1 << len(heads))):
        gain = sum(gains[node] for node in nodes if kept >> node & 1)
        expected[kept.bit_count()] = max(gain, expected.get(kept.bit_count(), -99))
    sentence = tree(" ".join(f"w/dep/{head}" for head in heads))
    found = prune(sentence, Constraints(heads, [False] * len(heads), required, forced, []), gains)
    assert {size: gain for size, (gain, _) in found.items()} == expected
    assert all(allowed(kept) for _, kept in found.values())


def row(word_id, text, head, relation="dep", misc="_"):
    return "\t".join(map(str, [word_id, text, text, "X", "X", "_", head, relation, "_", misc]))


def test_conllu(write):
    lines = ["# text = I don't.", row(1, "I", 2), row("2-3", "don't", "_", misc="SpaceAfter=No"), row(2, "do", 0)]
    lines += [row(3, "n't", 2), row(3.1, "go", "_"), row(4, ".", 2), "", "", row(1, "Hi", 0)]
    first, second = read_conllu(write("trees", lines))
    assert (first.text, [token.head for token in first.tokens], second.text) == ("I don't.", [1, ROOT, 1, 1], "Hi")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["1 a a"], "line 1: expected CoNLL-U's 10"),
        ([row(1, "a", 0), row(2, "b", 7)], "line 2: expected word 2, with a head from 0 to 2"),
        ([row(1, "a", 2), row(2, "b", 1)], "line 1: the heads of this sentence form a cycle"),
    ],
)
def test_bad_conllu(write, lines, message):
    with pytest.raises(InputError, match=message):
        list(read_conllu(write("trees", lines)))


def test_crossing_arcs_several_roots_and_a_very_deep_tree(write, plainly_cli):
    words = ["A", "hearing", "is", "set", "on", "it", "today", "Go"]
    heads, relations = [2, 4, 4, 0, 2, 5, 4, 0], ["det", "nsubjpass", "auxpass", "", "prep", "pobj", "npadvmod", ""]
    lines = [row(n, *items) for n, items in enumerate(zip(words, heads, relations, strict=True), 1)]
    lines += ["", *(row(n, "word", n - 1) for n in range(1, 1201))]
    crossing, deep = plainly_cli("compress", "--conllu", "-i", write("trees", lines), "--rate", 0.5).lines
    assert crossing.startswith("A hearing is set")
    assert len(deep.split()) == 600
