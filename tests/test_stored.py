"""Files that the first release wrote, and the results that it got from them."""

import numpy as np
import pytest
import torch

from plainly.editing.glossary import read_glossary
from plainly.evaluation.study import Item, Study
from plainly.neural import controls, training
from plainly.neural.adapter import Adapter
from plainly_core.complexity.word import WordComplexity
from plainly_core.method.loss_weights import read_complexities
from plainly_core.method.placeholders import iter_tables
from plainly_core.running.journal import Journal
from rerank import Candidate, Record, read_nbest
from rerank.models import Models
from rerank.weights import resolve_weights
from support import STORED
from treelabel.model import COMPRESS, TreeModel
from treelabel.tree import ROOT, Token, Tree


def test_text_formats():
    assert read_complexities(STORED / "weights.tsv") == {"big": 0.5, "enormous": 2.25}
    assert resolve_weights(STORED / "rerank-weights.json") == {"fluency": 0.25, "adequacy": 0.75}
    assert read_nbest(STORED / "nbest.jsonl") == [Record("A dog.", (Candidate("Dog.", -1.0, {"x": 2.0}),), 1)]
    assert list(iter_tables(STORED / "entities.jsonl")) == [{"PERSON@1": "Al"}]
    assert read_glossary(STORED / "glossary.tsv") == {"a considerable": "a large"}
    assert Study.load(STORED / "rating-key.json") == Study(["fluency"], ["a"], {"r1": Item(1, "x", "y", ["a"])})


def test_a_journal(write):
    with write("out.resume", (STORED / "out.resume").read_bytes()).open("a+b") as file:
        journal = Journal(file, "settings")
        assert journal.holds("a")
        assert list(journal.results()) == ["A"]


def test_scorers():
    assert WordComplexity.load(STORED / "word-complexity.safetensors")(["big", "enormous"]) == pytest.approx(
        [0.549, 2.625]
    )
    models = Models(STORED / "scorers")
    assert models.complexity.predict(["The dog ran."]) == pytest.approx([2.255562], abs=1e-5)
    assert models.encoder._counts == {"the": 5, "dog": 3}
    assert models.encoder._weights == pytest.approx(np.random.RandomState(0).randn(2, 3))


def test_a_tree_model():
    model = TreeModel.load(STORED / "tree")
    tree = Tree(tuple(Token("dog", " ", "dog", "NOUN", "NN", "dep", head) for head in (1, ROOT)))
    (scores,) = model.emissions([model.inputs(tree, [], COMPRESS)])
    assert scores[0] == pytest.approx([-0.090057, -0.049071, -0.064823, -0.108211], abs=1e-5)
    assert model.table == {"purchase": [("buy", 0.5)]}
    assert model.bigrams.log_probabilities([("the", "dog")]).tolist() == [0]


def test_an_adapter_and_the_state_of_its_training():
    adapter = Adapter.load(STORED / "adapter")
    assert torch.equal(adapter.tensors["controls"], torch.full((controls.FEATURES, 2), 0.5))
    state = training._read_state(STORED / "adapter" / "training-state.pt", "key")
    adapter.load_state_dict(state["adapter"])
    assert (state["step"], state["best"]) == (3, 1.5)
