import json

import numpy as np
import pytest

from plainly_core.files.textio import read_lines
from plainly_core.metrics.significance import bootstrap_p, margin, paired_t_test, resample
from support import SAMPLE, page_data

SOURCE, REFERENCE = SAMPLE / "test.complex", SAMPLE / "test.simple"


@pytest.fixture
def corpus(write):
    return ["--source", write("source", ["a b c d e"]), "--refs", write("r0", ["a b x y z"]), write("r1", ["a b c d"])]


def test_evaluate_prints_an_object_for_each_system(write, plainly_cli, corpus):
    systems = [write("copy.txt", ["a b c d e"]), write("good.txt", ["a b x y z"])]
    candidates = [{"text": "a b c d e"}, {"text": "a b x y z"}, {"text": "q", "pruned": True}]
    nbest = write("copy.jsonl", [json.dumps({"source": "a b c d e", "candidates": candidates})])
    copy, good = map(
        json.loads, plainly_cli("evaluate", *corpus, "--system", *systems, "--nbest", nbest, "--json").lines
    )
    assert copy["variant"] == "easse"
    assert copy["sari"] < good["sari"] == pytest.approx(copy["oracle"])
    assert (copy["edit"], copy["ter"], copy["unchanged"], good["ter"]) == (3, 0, 1, pytest.approx(0.6))
    assert "oracle" not in good


def test_the_table_names_its_variant(write, plainly_cli, corpus):
    table = plainly_cli("evaluate", *corpus, "--system", write("[bold]x", [""]), "--sari", "xu").out
    assert "SARI (xu)" in table
    assert "[bold]x" in table


@pytest.mark.parametrize("flag", ["--system", "--refs"])
def test_evaluate_refuses_unequal_files(write, plainly_cli, corpus, flag):
    result = plainly_cli("evaluate", *corpus, "--system", write("s", ["a"]), flag, write("two", ["a", "b"]), status=2)
    assert "two: has 2 lines" in result.err
    assert not result.out


@pytest.fixture
def rows(plainly_cli):
    def rows(*options):
        return list(map(json.loads, plainly_cli("evaluate", "--json", *options).lines))

    return rows


def test_student_sleep_data():
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    assert paired_t_test(first, second) == pytest.approx(0.002833, abs=1e-6)
    assert margin(np.subtract(second, first)) == pytest.approx((2.459886 - 0.700114) / 2, abs=1e-5)


def test_the_bootstrap_of_a_mean_agrees_with_theory():
    values = np.random.RandomState(0).normal(0.1, 1, 400)
    samples = resample(values[:, None], lambda totals: totals[:, 0] / 400, 4000, seed=1)
    assert np.ptp(np.percentile(samples, [2.5, 97.5])) / 2 == pytest.approx(margin(values), rel=0.06)
    assert bootstrap_p(samples, values.mean()) == pytest.approx(paired_t_test([0] * 400, values), abs=0.02)


def test_systems_are_tested_against_the_baseline(rows, write):
    copy = write("copy", read_lines(SOURCE))
    options = ["--source", SOURCE, "--refs", REFERENCE, "--system", SOURCE, copy, REFERENCE]
    first, same, better = rows(*options)
    assert "p_bootstrap" not in first
    assert (same["p_bootstrap"], same["p_t_test"]) == (1, 1)
    assert max(better["p_bootstrap"], better["p_t_test"]) < 0.001
    assert first["sari_low"] < first["sari"] < first["sari_high"] < better["sari_low"]
    assert rows(*options, "--baseline", "test.simple")[0]["p_t_test"] == pytest.approx(better["p_t_test"])


def test_the_signature_follows_the_data_and_the_settings(rows):
    def signature(*options):
        return rows("--source", SOURCE, "--system", SOURCE, "--refs", *options)[0]["signature"]

    assert signature(SOURCE, REFERENCE) == signature(REFERENCE, SOURCE)
    assert len({signature(SOURCE), signature(REFERENCE), signature(SOURCE, "--sari", "xu")}) == 3


def test_a_test_set_by_name(rows, data):
    (row,) = rows("--test-set", "turkcorpus", "--system", data / "system_outputs" / "ACCESS")
    assert row["sari"] == pytest.approx(41.381013, abs=1e-6)


def test_a_missing_test_set_says_how_to_fetch_it(plainly_cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PLAINLY_DATA", str(tmp_path))
    assert (
        "plainly data fetch asset" in plainly_cli("evaluate", "--test-set", "asset", "--system", SOURCE, status=2).err
    )


def test_a_word_processor_does_not_change_the_score(rows, write):
    files = ["--source", write("s", ['He said "I don\'t know".']), "--refs", write("r", ['"I don\'t know", he said.'])]
    plain, curly = rows(
        *files, "--system", write("a", ['He said "I don\'t".']), write("b", ["He\u00a0said “I don’t”."])
    )
    assert plain["sari"] == curly["sari"]


def test_transposed_references_are_refused_even_when_they_are_square(plainly_cli, write):
    sources = ["Doctors purchased medicine.", "Sailors repaired ships.", "Farmers cultivate wheat."]
    refs = [write(f"r{n}", [source, f"The {source}", f"Some {source}"]) for n, source in enumerate(sources)]
    source = write("source", sources)
    error = plainly_cli("evaluate", "--source", source, "--system", source, "--refs", *refs, status=2).err
    assert "r0, line 2: this matches source 1, so the references are transposed" in error


def test_references_in_columns_are_refused(plainly_cli, write):
    refs = write("refs", [f"{line}\t{line}" for line in read_lines(REFERENCE)])
    assert (
        "has columns" in plainly_cli("evaluate", "--source", SOURCE, "--system", SOURCE, "--refs", refs, status=2).err
    )


def test_the_report_holds_text_as_text_and_names_broken_guards(plainly_cli, write, tmp_path):
    source = write("source", ["Pay 30 pounds </script><img src=x>."])
    files = ["--source", source, "--refs", source, "--system", write("<img>", ["Pay 40 pounds."])]
    plainly_cli("evaluate", *files, "--html", tmp_path / "page")
    page = (tmp_path / "page").read_text()
    assert "<img" not in page
    ((output,),) = [sentence["outputs"] for sentence in page_data(page)["sentences"]]
    assert ["30", "40"] in output["runs"]
    assert 'changes or invents the quantity "40 pounds"' in output["broken"]
