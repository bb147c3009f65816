import json

import pytest

from plainly import PlainlyError, evaluate
from plainly_core.files.textio import read_lines
from plainly_core.metrics.statistics import easse_grade_level

SOURCES = ["The enormous building was sold. Residents objected.", "The fee is 5 pounds."]
OUTPUTS = ["The big building was sold. Local people said no.", "The fee is 6 pounds."]
REFERENCES = ["The big building was sold. People objected.", "It costs 5 pounds."]


@pytest.fixture
def files(write):
    def files(outputs=OUTPUTS):
        return [
            "--source",
            write("source", SOURCES),
            "--refs",
            write("refs", REFERENCES),
            "--system",
            write("my_a&b", outputs),
        ]

    return files


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("asset/asset.test.orig", 10.02),
        ("system_outputs/ACCESS", 7.29),
        ("system_outputs/Dress-Ls", 7.66),
        ("system_outputs/DMASS-DCSS", 7.73),
        ("system_outputs/Hybrid", 5.18),
    ],
)
def test_easses_grade(data, name, published):
    assert easse_grade_level(read_lines(data / name)) == pytest.approx(published, abs=0.05)


def test_the_command_and_python_agree(files, plainly_cli, tmp_path):
    from sacrebleu import corpus_bleu

    metrics = ["bleu", "bertscore", "meaning"]
    row = json.loads(
        plainly_cli("evaluate", *files(), "--metrics", *metrics, "--sentences", tmp_path / "s", "--json").out
    )
    found = evaluate(SOURCES, OUTPUTS, [REFERENCES], metrics=metrics)
    sentences = [json.loads(line) for line in read_lines(tmp_path / "s")]
    assert [{"system": row["system"], **each} for each in found.pop("sentences")] == sentences
    assert {"system": row["system"], **found} == row
    assert row["bleu"] == corpus_bleu(OUTPUTS, [REFERENCES]).score
    assert sentences[1]["changed"] == 1
    # By the bert-score package, under transformers 5
    assert [row[f"bertscore_{part}"] for part in ("p", "r", "f1")] == pytest.approx(
        [0.950013, 0.965377, 0.957633], abs=1e-5
    )


def test_latex(files, plainly_cli):
    lines = plainly_cli("evaluate", *files(), "--table", "statistics", "--latex").lines
    assert lines[1] == r"\begin{tabular}{lrrrrr}"
    assert lines[5].startswith(r"my\_a\&b & 7.00 & ")


def test_case_does_not_change_the_grade():
    lower = evaluate(SOURCES, [output.lower() for output in OUTPUTS], [REFERENCES])
    assert lower["fkgl"] == evaluate(SOURCES, OUTPUTS, [REFERENCES])["fkgl"]


def test_a_table_and_lists_in_another_order_are_refused(files, plainly_cli, write):
    assert "is a table" in plainly_cli("evaluate", *files(["1,Big.", "2,Fee."]), status=2).err
    lists = write("lists", [json.dumps({"source": source, "candidates": ["a"]}) for source in SOURCES[::-1]])
    assert "order of the sources" in plainly_cli("evaluate", *files(), "--nbest", lists, status=2).err
    with pytest.raises(PlainlyError, match="list of strings"):
        evaluate(SOURCES, OUTPUTS, REFERENCES)
