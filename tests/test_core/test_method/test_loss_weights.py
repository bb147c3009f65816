import numpy as np
import pytest

from plainly_core.errors import InputError, PlainlyError
from plainly_core.method.loss_weights import TokenWeights, content_words, read_complexities, vocabulary_log_weights

COMPLEXITIES = {"big": 0.0, "huge": 4.0}


def test_content_tokens_average_one():
    weights = TokenWeights.fit(COMPLEXITIES, 2, [["the", "big", "huge", "huge"]])
    # Before rescaling they are 25, 1 and 1, which average 9.
    assert weights(["the", "big", "huge", "PERSON@1", "</s>"]) == pytest.approx([1, 25 / 9, 1 / 9, 1, 1])


@pytest.mark.parametrize("pieces", [["the", "hu@@", "ge", "big", "."], ["▁the", "▁hu", "ge", "▁big", "."]])
def test_a_piece_takes_its_words_weight(pieces):
    weights = TokenWeights.fit(COMPLEXITIES, 2, [pieces], sentencepiece=pieces[0] != "the")
    assert weights(pieces) == pytest.approx([1, 1 / 9, 1 / 9, 25 / 9, 1])


def test_alpha_zero_weighs_all_alike():
    assert TokenWeights.fit(COMPLEXITIES, 0, [["big", "huge"]])(["big", "huge", "a"]) == [1, 1, 1]


def test_weights_for_another_corpus_are_refused():
    with pytest.raises(PlainlyError, match="no word of the weights file"):
        TokenWeights.fit(COMPLEXITIES, 2, [["123", "456"]])


def test_algorithm_2_weighs_whole_words_only():
    assert np.exp(vocabulary_log_weights(["the", "big", "huge"], COMPLEXITIES, 2)) == pytest.approx([1, 25, 1])
    with pytest.raises(PlainlyError, match="whole words"):
        vocabulary_log_weights(["hu@@", "ge"], COMPLEXITIES, 2)


def test_names_are_not_content_words():
    text = ["Dogs see Bill .", "The dogs saw Bill and Paris .", "a bill"]
    assert set(content_words(line.split() for line in text)) == {"Dogs", "dogs", "see", "saw", "bill"}


@pytest.mark.parametrize("header", [[], ["# plainly-weights version 1"], ["# my own list"]])
def test_version_1_opens(write, header):
    assert read_complexities(write("w", [*header, "big\t0", "", "huge\t4.000"])) == COMPLEXITIES


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["# plainly-weights version 2"], "line 1: this is version 2"),
        (["big\t1", "huge\t5"], "line 2: complexity runs from 0"),
        (["big\tnan"], "line 1: expected a number"),
        (["big"], "line 1: expected word"),
        (["big\t1", "big\t2"], "line 2: 'big' is listed twice"),
    ],
)
def test_bad_weights_files(write, lines, message):
    with pytest.raises(InputError, match=message):
        read_complexities(write("w", lines))
