import gzip

import numpy as np
import pytest
from wordfreq import top_n_list

from plainly_core.complexity.cnn import SentenceComplexity, compare_with_length, train_sentence_complexity
from plainly_core.complexity.labels import (
    columns,
    label_sentences,
    label_words,
    read_ratings,
    rescale,
    split,
    word_level,
)
from plainly_core.complexity.word import WordComplexity, split_words, train_word_complexity
from plainly_core.errors import InputError
from plainly_core.files.vectors import read_vectors
from support import SAMPLE


@pytest.mark.parametrize(
    ("counts", "level"),
    [
        ([10, 10, 10, 10, 10], 0),
        ([0, 0, 0, 6, 10], 4),
        ([0, 0, 4, 7, 10], 3),
        ([26, 36, 50, 70, 100], 2),  # each step keeps 70%, but level 1 is under 40% of the original
        ([10, 10, 10, 1, 10], 4),  # it stops at the first level that loses the word
        ([5, 0, 0, 0, 0], 0),
        ([1, 9], 1),
        ([9, 9, 9], 0),
    ],
)
def test_algorithm_1(counts, level):
    assert word_level(counts) == level


def test_any_number_of_levels_maps_to_0_to_4(write):
    files = [write("0", ["Dog."]), write("1", ["dog canine"]), write("2", ["dog canine quadruped"])]
    assert label_words(files, min_count=1) == [("canine", 2.0), ("dog", 0.0), ("quadruped", 4.0)]


def test_the_split_is_90_5_5_and_disjoint():
    parts = split(range(200), seed=1)
    assert list(map(len, parts)) == [180, 10, 10]
    assert sorted(item for part in parts for item in part) == list(range(200))


def test_ratings(write):
    rated = read_ratings(write("r", ["word\trating", "a b\t1\t2", "", "c\t6"]))
    assert rescale([rated], (1, 6)) == [[("a b", 0.4), ("c", 4.0)]]
    with pytest.raises(InputError, match="line 2: expected a number"):
        read_ratings(write("r", ["a\t1", "b\thard"]))


def test_a_spreadsheets_total_is_not_a_rating(write, caplog):
    rows = ["dog\t1", "vessel\t3", "ship\t2"]
    assert read_ratings(write("r", [*rows, "total\t2"]))[-1] == ("total", 2)
    assert read_ratings(write("r", [*rows, "Total\t6"]))[-1] == ("ship", 2)
    assert "line 4: this row is the sum" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", b"the 1 2\nDog 3 4\n. . . 5 6\n"),
        ("glove.txt.gz", gzip.compress(b"the 1 2\nDog 3 4\n", mtime=0)),
        ("word2vec.vec", b"2 2\r\nthe 1 2 \r\nDog 3 4 \r\n"),
        ("mac.txt", b"the 1 2\rDog 3 4\r"),
        ("windows.txt", "the 1 2\r\nDog 3 4\r\n".encode("utf-16")),
        ("published.txt", b"the 1 2\n\xc2\x85 5 6\n\xe9\0 7 8\nDog 3 4\n"),
        ("word2vec.bin", b"2 2\nthe " + np.float32([1, 2]).tobytes() + b"\nDog " + np.float32([3, 4]).tobytes()),
    ],
    ids=["glove", "gzip", "word2vec", "cr", "utf-16", "broken-words", "binary"],
)
def test_vector_formats(write, name, content):
    vectors = read_vectors(write(name, content), {"the", "dog", "cat"})
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"the": [1, 2], "dog": [3, 4]}


def test_a_short_vector_is_named(write):
    with pytest.raises(InputError, match="line 2: expected a word and 2 numbers"):
        read_vectors(write("v", ["the 1 2", "dog 3"]), {"the"})


def test_real_glove_vectors(data):
    path = data / "vectors" / "glove.6B.50d.top5k.txt.gz"
    if not path.exists():
        pytest.skip(f"PLAINLY_DATA has no {path.name}")
    assert read_vectors(path, {"the"})["the"].shape == (50,)


def test_the_regression_uses_vectors_and_needs_none_once_stored(write, tmp_path):
    words = [word for word in top_n_list("en", 600) if word.isalpha()]
    angles = np.random.RandomState(0).uniform(0, np.pi, len(words))
    vectors = write("v", [f"{word} {np.cos(a)} {np.sin(a)}" for word, a in zip(words, angles, strict=True)])
    model, table = train_word_complexity(list(zip(words, 2 + 2 * np.cos(angles), strict=True)), vectors=vectors)
    assert [row.pearson > 0.99 for row in table] == [False, False, True]
    model.save(tmp_path / "model")
    vectors.unlink()
    assert WordComplexity.load(tmp_path / "model")(words) == pytest.approx(2 + 2 * np.cos(angles), abs=0.02)


def test_the_bundled_word_model_on_held_out_words(data):
    (rated,) = rescale([read_ratings(data / "word_levels" / "lexicon.tsv")], (1, 6))
    words, labels = columns(split_words(rated, seed=1)[2])
    assert np.corrcoef(WordComplexity.load()(words), labels)[0, 1] >= 0.75


def test_the_bundled_cnn_on_held_out_sentences(data):
    (test,) = rescale([read_ratings(data / "cefr_sp" / "CEFR-SP_Wikiauto_test.txt")], (1, 6))
    length, cnn = compare_with_length(SentenceComplexity.load(), test, test)
    assert length.pearson < 0.65 <= cnn.pearson


def test_the_cnn_learns_and_is_stored_whole(tmp_path):
    train, valid, test = split(label_sentences([SAMPLE / "train.simple", SAMPLE / "train.complex"]), seed=1)
    model = train_sentence_complexity(train, valid, epochs=4)
    assert compare_with_length(model, train, test)[1].pearson > 0.8
    model.save(tmp_path / "cnn")
    sentences = columns(test)[0]
    assert SentenceComplexity.load(tmp_path / "cnn").predict(sentences).tolist() == model.predict(sentences).tolist()


def test_a_sentences_score_does_not_depend_on_its_batch():
    model = SentenceComplexity.load()
    assert model.predict(["Go home now.", "word " * 80, ""])[0] == pytest.approx(
        model.predict(["Go home now."])[0], abs=1e-5
    )
