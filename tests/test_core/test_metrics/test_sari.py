from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly_core.files.textio import read_lines
from plainly_core.metrics import statistics
from plainly_core.metrics.sari import VARIANTS, Sari

SOURCE = "About 95 species are currently accepted ."
REFERENCES = [
    "About 95 species are currently known .",
    "About 95 species are now accepted .",
    "95 species are now accepted .",
]
ASSET = ("asset/asset.test.orig", "asset/asset.test.simp.*")
TURK = ("turkcorpus/test.truecase.detok.orig", "turkcorpus/test.truecase.detok.simp.*")
TURK_TOKENISED = ("turkcorpus/test.8turkers.tok.norm", "turkcorpus/test.8turkers.tok.turk.*")


@pytest.mark.parametrize(
    ("output", "expected"), [("About 95 you now get in .", 26.827824), ("About 95 species are now agreed .", 58.899954)]
)
def test_xu_gives_the_published_examples(output, expected):
    assert Sari("xu").corpus([SOURCE], [output], [REFERENCES]).sari == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("variant", "corpus", "system", "expected"),
    [
        ("easse", ASSET, "system_outputs/ACCESS", "40.13"),
        ("easse", ASSET, "system_outputs/Dress-Ls", "36.59"),
        ("easse", ASSET, "system_outputs/MUSS.asset", "44.05"),
        ("easse", ASSET, "asset/asset.test.orig", "20.73"),
        ("easse", TURK, "system_outputs/ACCESS", "41.381013"),
        ("legacy", TURK_TOKENISED, "system_outputs/Dress-Ls.tok.low", "37.266059"),
        ("legacy", TURK_TOKENISED, "system_outputs/Hybrid.tok.low", "31.396651"),
        ("legacy", TURK_TOKENISED, "system_outputs/PBMT-R.tok.low", "38.558843"),
    ],
)
def test_published_scores(data, variant, corpus, system, expected):
    if not (data / system).exists():
        pytest.skip(f"PLAINLY_DATA has no {system}")
    references = list(zip(*map(read_lines, data.glob(corpus[1])), strict=True))
    score = Sari(variant).corpus(read_lines(data / corpus[0]), read_lines(data / system), references)
    assert f"{score.sari:.{len(expected) - 3}f}" == expected
    assert score.sari == pytest.approx((score.add + score.keep + score.delete) / 3)


sentences = st.lists(st.sampled_from("abcd"), max_size=6).map(" ".join)
several = st.lists(sentences, min_size=1, max_size=3)


@given(st.lists(st.tuples(sentences, several, several), min_size=1, max_size=3), st.sampled_from(VARIANTS))
def test_oracle_against_brute_force(items, variant):
    sari = Sari(variant)
    sources, lists, references = zip(*items, strict=True)
    best = max(sari.corpus(sources, outputs, references).sari for outputs in product(*lists))
    oracle = sari.oracle([sari.statistics(*item) for item in items])
    assert oracle <= best + 1e-9
    if variant == "xu" or len(items) == 1:
        assert oracle == pytest.approx(best)


def test_table_5_statistics():
    sources, outputs = ["The cat sat on the mat."], ["The big cat sat on the mat."]
    assert statistics.mean_length(outputs) == 7
    assert statistics.edit_rate(sources, outputs) == pytest.approx(1 / 7)
    assert statistics.mean_insertions(sources, outputs) == 1
    assert statistics.mean_insertions(sources, ["The dog sat on the mat."]) == 0
    assert statistics.candidate_distance([["a b c", "a b", "a"], ["alone"]]) == pytest.approx(4 / 3)
    # 2 sentences, 6 words, 13 syllables
    text = "Elephants remember water. Tigers eat rabbits."
    assert statistics.grade_level([text]) == pytest.approx(0.39 * 3 + 11.8 * 13 / 6 - 15.59)
