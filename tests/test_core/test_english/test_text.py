import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly_core.english.lexicon import is_content_word, syllables
from plainly_core.english.sentences import sentence_spans, split_sentences
from plainly_core.english.tokens import group_pieces, moses_detokenize, remove_subword_marks, untokenize
from plainly_core.method import placeholders


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met J. K. Smith at 3 p.m. on Friday.", "They talked."],
        ["It cost $3.50.", "Was that fair?", '"Yes!"', "She paid."],
        ["He moved to the U.S.", "The flat was small."],
        ["The U.S. Army is on p. 4, e.g. Table 2."],
        ["No full stop"],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(st.text('aA.?" \n1'))
def test_sentences_lose_nothing_but_white_space(text):
    found = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(found.split()) == "".join(text.split())


@pytest.mark.parametrize(("word", "count"), [("dog", 1), ("Banana", 3), ("well-meaning", 3), ("blorfate", 2), ("7", 1)])
def test_syllables(word, count):
    assert syllables(word) == count


def test_content_words():
    tokens = ["The", "dog", "PERSON@1", "12", ",", "well-known", "not", "</s>"]
    assert list(filter(is_content_word, tokens)) == ["dog", "well-known"]


def test_treebank_tokens_become_text():
    assert untokenize("He -LRB- Bo -RRB- did n't say `` hi '' .") == 'He (Bo) didn\'t say "hi".'
    assert untokenize("Left -- as it is.") == "Left -- as it is."


@pytest.mark.parametrize("marked", ["a sim@@ pl@@ er word@@", "▁a ▁sim pl er ▁word"])
def test_subword_marks(marked):
    assert remove_subword_marks(marked) == "a simpler word"


def test_pieces_are_grouped_into_words():
    expected = [("a", 1), ("simple", 2), (".", 1)]
    assert group_pieces(["a", "sim@@", "ple", "."], sentencepiece=False) == expected
    assert group_pieces(["▁a", "▁sim", "ple", "."], sentencepiece=True) == expected


def test_placeholders_survive_tokenising():
    text = "Zoë O’Neil's Paris-based firm paid 1,200. Zoë O’Neil left."
    spans = [(0, 10, "PERSON"), (13, 18, "LOCATION"), (35, 40, "NUMBER"), (42, 52, "PERSON")]
    hidden, table = placeholders.hide(text, spans)
    tokenised = placeholders.tokenize(hidden)
    assert tokenised == "PERSON@1 's LOCATION@1 @-@ based firm paid NUMBER@1 . PERSON@1 left ."
    assert placeholders.restore(moses_detokenize(tokenised), table) == text


def test_a_full_stop_before_lower_case_is_not_part_of_a_placeholder():
    assert placeholders.tokenize("in NUMBER@1. then") == "in NUMBER@1 . then"


def test_targets_take_their_sources_placeholders():
    table = {"NUMBER@1": "12", "PERSON@1": "Al", "PERSON@2": "Al Lee"}
    assert (
        placeholders.hide_known("Al Lee, Al, Alan: 12, 12.5, 112", table)
        == "PERSON@2, PERSON@1, Alan: NUMBER@1, 12.5, 112"
    )


def test_a_foreign_placeholder_cannot_be_restored():
    assert placeholders.restore("PERSON@1 met PERSON@2", {"PERSON@1": "Al"}) is None


@given(
    st.lists(st.sampled_from(["PERSON@1", "MISC@1", "Al", " ", "1", "@", "\\1", "."])).map("".join),
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), st.just("PERSON"))),
)
def test_restoring_is_an_exact_inverse(text, spans):
    assert placeholders.restore(*placeholders.hide(text, [span for span in spans if span[1] <= len(text)])) == text
