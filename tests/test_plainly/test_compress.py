"""`plainly compress` and the tree engine, with the real parser and the bundled model."""

import json
import math

import pytest

from plainly import Simplifier
from plainly_core.english.tokens import words
from plainly_core.metrics.readability import dale_chall, flesch, readability
from support import ROOT, SAMPLE, needs, shell

pytestmark = needs("en_core_web_sm", "lemminflect", "textstat")

NEWS = "The city council approved a plan for a new bridge on Tuesday after a long debate, officials said."


def is_part_of(output, source):
    remaining = iter(words(source.lower()))
    return all(word in remaining for word in words(output.lower()))


def test_compression_only_deletes(plainly_cli):
    (output,) = plainly_cli("compress", NEWS).lines
    assert "council approved a plan" in output
    assert "officials" not in output
    assert is_part_of(output, NEWS)
    assert output[0].isupper()
    assert output.endswith(".")


@pytest.mark.parametrize("rate", [0.4, 0.6, 0.8, 1.0])
def test_the_rate_is_met(plainly_cli, rate):
    assert len(words(plainly_cli("compress", NEWS, "--rate", rate).out)) == pytest.approx(rate * 18, abs=1)


def test_negations_and_kept_terms_stay(plainly_cli):
    sentence = "The minister, who did not attend, never signed the deal in Paris last week."
    output = plainly_cli("compress", sentence, "--rate", 0.05, "--keep", "Paris").out
    assert {"not", "never", "Paris", "signed"} <= set(words(output))


def test_odd_lines_keep_their_places(write, plainly_cli):
    long = "The old dog " + "and a very small cat in the garden " * 125 + "ran home."
    lines = ["", "Big news", "...", NEWS.replace(" a plan", "  a plan"), "  ", long, f"{NEWS} {NEWS}"]
    found = plainly_cli("compress", "--lines", "-i", write("in", "\n".join(lines))).lines
    assert len(found) == len(lines)
    assert found[:3] + found[4:5] == lines[:3] + lines[4:5]
    assert "approved  a plan" in found[3]
    assert is_part_of(found[5], long)
    assert found[6].count("approved") == 2


def test_each_edit_has_its_confidence(plainly_cli):
    (row,) = map(json.loads, plainly_cli("compress", NEWS, "--format", "jsonl").lines)
    confidence = next(edit["confidence"] for edit in row["edits"] if "officials" in edit["before"])
    assert 0.5 < confidence < 1


@pytest.mark.parametrize("rate", ["0", "1.5", "nan"])
def test_a_bad_rate(plainly_cli, rate):
    assert "--rate is the share" in plainly_cli("compress", NEWS, "--rate", rate, status=2).err


def test_the_tree_engine_simplifies_within_the_guards():
    source = "The enormous building, which is currently vacant, was subsequently sold for $4 million in 1990."
    (sentence,) = Simplifier(engine="tree", level="strong", nbest=3).simplify(source).sentences
    assert len(sentence.text) < len(source)
    assert any(0 <= edit.confidence <= 1 for edit in sentence.edits if edit.confidence)
    (careful,) = Simplifier(engine="tree").simplify(source).sentences
    assert "$4 million in 1990" in careful.text
    assert any('drops the quantity "1990"' in candidate.rejected for candidate in careful.rejected)


def test_readability_by_hand():
    text = "The dogs ran. Parliament slept."  # 5 words, 7 syllables, 1 unfamiliar word
    assert flesch(text) == pytest.approx(206.835 - 1.015 * 2.5 - 84.6 * 7 / 5)
    assert dale_chall(text) == pytest.approx(0.1579 * 20 + 0.0496 * 2.5 + 3.6365)
    row = readability(["a b c d", "a b c d", "x"], ["a", "a b c", ""])
    # The differences are 0.75 and 0.25, so t is 2, with one degree of freedom.
    assert (row["compression_ratio"], row["compression_ratio_p"]) == pytest.approx(
        (0.5, 1 - 2 * math.atan(2) / math.pi)
    )


def test_the_recipe_trains_a_model_and_prints_both_tables(write, tmp_path, monkeypatch):
    hard, easy = ((SAMPLE / f"train.{side}").read_text().splitlines() for side in ("complex", "simple"))
    write("data/pairs/train.tsv.gz", list(map("\t".join, zip(hard[:150], easy[:150], strict=True))))
    write("data/text/text.txt.gz", easy)
    rows = [f'"{sentence[:-1]}, officials said.","{sentence}"' for sentence in hard[150:300]]
    write("data/google_compression/sentences.csv", ["original,compressed", *rows])
    monkeypatch.setenv("PLAINLY_DATA", str(tmp_path / "data"))
    tables = shell(ROOT / "recipes" / "bingel2016" / "run.sh", tmp_path / "work").stdout
    kept = next(line for line in tables.splitlines() if "tree: tokens Kept" in line)
    assert float(kept.split("|")[-2]) > 90
    assert "Dale-Chall" in tables


def test_a_name_outlasts_its_title(plainly_cli):
    sentence = "Veteran midfielder Gareth Barry signed a contract on Monday."
    assert plainly_cli("compress", sentence, "--rate", 0.55).lines == ["Gareth Barry signed a contract."]


def test_a_quotation_that_is_cut_loses_its_marks(plainly_cli):
    sentence = 'The coach regretted "a truly awful result for everyone at the club and in the whole town".'
    output = plainly_cli("compress", sentence, "--rate", 0.4).out
    assert "result" in output
    assert '"' not in output
