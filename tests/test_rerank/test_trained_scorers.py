"""The paper's three scorers, trained for real on the sample corpus."""

import json
import os
import shutil

import numpy as np
import pytest

from plainly_core.english.tokens import tokens
from plainly_core.files.textio import read_lines
from plainly_core.language_models.ngram import NgramModel
from rerank import PlainlyError, Reranker
from rerank.encoders import unit
from rerank.paragraph_vectors import ParagraphVectors, train_doc2vec
from support import SAMPLE, needs, shell

pytestmark = needs("kenlm", "gensim")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder, levels = tmp_path_factory.mktemp("scorers"), [SAMPLE / "train.simple", SAMPLE / "train.complex"]
    result = shell("plainly-rerank", "train", "--text", *levels, "--levels", *levels, "--epochs", 2, "-o", folder)
    assert "Length baseline" in result.stdout
    return folder


@pytest.fixture
def nbest(write):
    candidates = read_lines(SAMPLE / "test.simple")
    sources = read_lines(SAMPLE / "test.complex")[:3]
    return write("nbest", [json.dumps({"source": source, "candidates": candidates}) for source in sources])


def test_fluency_prefers_word_order_and_real_words(models):
    sentences = ["The doctor bought a big house.", "House big a bought doctor the.", "The doctor zzz a big house."]
    fluent, jumbled, unknown = NgramModel(models / "fluency.klm").log_perplexity(sentences)
    assert fluent < jumbled
    assert fluent < unknown


def test_an_unknown_word_never_beats_a_misplaced_real_one(models):
    real, unknown = NgramModel(models / "fluency.klm").log_perplexity(["despite despite despite", "zzz zzz zzz"])
    assert real < unknown


def test_paragraph_vectors_are_stored_whole_and_ignore_their_neighbours(tmp_path):
    trained = ParagraphVectors.from_gensim(train_doc2vec(read_lines(SAMPLE / "train.simple"), epochs=100))
    trained.save(tmp_path / "v")
    texts = ["The doctor bought a big house.", "The doctor bought a big car.", "Maria fixed an old ship in Paris."]
    vectors = trained.encode(texts)
    assert np.array_equal(ParagraphVectors.load(tmp_path / "v").encode(texts[::-1])[::-1], vectors)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_inference_agrees_with_gensim_which_skips_frequent_words(data):
    sentences = read_lines(data / "asset" / "asset.valid.orig")
    model = train_doc2vec(sentences, epochs=60)
    theirs = unit(
        np.array([model.infer_vector(tokens(text.lower()), alpha=0.05, epochs=30) for text in sentences[:50]])
    )
    assert (ParagraphVectors.from_gensim(model).encode(sentences[:50]) * theirs).sum(axis=1).mean() > 0.95


def test_every_process_gives_the_same_output(models, nbest):
    command = ["plainly-rerank", "run", nbest, "--weights", "fas", "--models", models, "--clusters", 4, "--explain"]
    first, second = (shell(*command, env={**os.environ, "PYTHONHASHSEED": seed}).stdout for seed in "12")
    assert first == second


def test_explain_shows_every_candidate_and_the_same_choice(models, nbest, rerank_cli, write):
    options = ["--weights", "fas", "--models", models, "--clusters", 4]
    explained = rerank_cli("run", nbest, *options, "--explain").lines
    chosen = rerank_cli("run", nbest, *options).lines
    assert [json.loads(line)["text"] for line in explained] == chosen
    candidates = json.loads(explained[0])["candidates"]
    assert len(candidates) == 16
    assert all(set(c["scores"]) == {"fluency", "adequacy", "simplicity"} for c in candidates)
    assert sorted(c["cluster"] for c in candidates if not c["pruned"]) == [0, 1, 2, 3]
    # A source's result does not depend on the rest of the file.
    assert rerank_cli("run", write("last", read_lines(nbest)[2:]), *options, "--explain").lines == explained[2:]


def test_a_damaged_language_model_is_named(models, tmp_path):
    shutil.copytree(models, tmp_path / "copy")
    os.truncate(tmp_path / "copy" / "fluency.klm", 500)
    with pytest.raises(PlainlyError, match=r"fluency\.klm: KenLM cannot read"):
        Reranker("fluency=1", models=tmp_path / "copy").rerank("a", ["b"])
