import json
import math

import pytest

from rerank import PlainlyError, read_nbest

LN2 = math.log(2)
FAIRSEQ = [
    "2024-01-01 10:00:00 | INFO | fairseq_cli.generate | loading model(s)",
    "S-1\tsecond <unk>",
    "T-1\tref",
    f"H-1\t{-0.5 / LN2}\tc@@ at",
    f"D-1\t{-0.5 / LN2}\tc@@ at",
    "P-1\t-0.1 -0.2",
    f"H-1\t{-2 / LN2}\t",
    f"D-1\t{-2 / LN2}\t",
    "S-0\tfirst",
    "W-0\t0.01\tseconds",
    f"H-0\t{-1 / LN2}\tnot yet detokenised",
    f"D-0\t{-1 / LN2}\ta dog",
    "A-0\t0-0",
    f"H-0\t{-1.5 / LN2}\tdog",
    f"D-0\t{-1.5 / LN2}\tdog",
    "Generate test with beam=2: BLEU4 = 0.00",
]


def sockeye(wrap):
    rows = [(2, ["c@@ at", ""], [0.5, 2]), (1, ["a dog", "dog"], [1, 1.5])]
    return [
        json.dumps(
            {"sentence_id": i, "translation": texts[0], "translations": texts, "scores": list(map(wrap, scores))}
        )
        for i, texts, scores in rows
    ]


def record(source, *candidates, **more):
    return json.dumps({"source": source, "candidates": [{"text": t, "score": s} for t, s in candidates], **more})


LISTS = {
    "fairseq": FAIRSEQ,
    "fairseq-0.9": ["S-0\tx", "H-0\t-1\t▁a ▁do g", "H-0\t-1.5\t▁dog", "S-1\ty", "H-1\t-0.5\tcat", "H-1\t-2"],
    "sockeye-1": sockeye(float),
    "sockeye-3": sockeye(lambda score: [score, 9]),
    "moses": [
        "0 ||| a dog ||| F= -3 ||| -1",
        "0 ||| dog ||| 4 ||| -1.5 ||| 0-0",
        "1 ||| cat ||| F= 1 ||| -0.5",
        "1 |||  ||| F= 1 ||| -2",
    ],
    "marian": [
        f"{i} ||| {t} ||| 0-0 ||| F0= 1 ||| {s}"
        for i, t, s in [(0, "a dog", -1), (0, "dog", -1.5), (1, "cat", -0.5), (1, "", -2)]
    ],
    "ctranslate2": ["-1 ||| a dog", "-1.5 ||| dog", "-0.5 ||| cat", "-2 ||| "],
    "opennmt": ["a dog\t-1", "dog\t-1.5", "cat\t-0.5", "\t-2"],
    "jsonl": [record("y", ("cat", -0.5), ("", -2), id=1), record("x", ("a dog", -1), ("dog", -1.5), id=0)],
}


@pytest.mark.parametrize("name", LISTS)
def test_every_format_gives_the_same_records(write, name):
    records = read_nbest(write("nbest", LISTS[name]), source=write("source", ["one", "two"]))
    assert [r.source for r in records] == ["one", "two"]
    assert [[c.text.strip() for c in r.candidates] for r in records] == [["a dog", "dog"], ["cat", ""]]
    assert [c.score for r in records for c in r.candidates] == pytest.approx([-1, -1.5, -0.5, -2])


@pytest.mark.parametrize("name", LISTS)
def test_a_source_file_of_another_length_is_refused(write, rerank_cli, name):
    result = rerank_cli("run", write("nbest", LISTS[name]), "--source", write("source", ["a", "b", "c"]), status=2)
    assert "3" in result.err
    assert "sources" in result.err
    assert not result.out


def test_fairseq_lists_carry_their_sources(write):
    assert [r.source for r in read_nbest(write("nbest", FAIRSEQ))] == ["first", "second <unk>"]


def test_sockeye_with_one_hypothesis_and_an_empty_input(write):
    lines = [
        '{"score": 0.5, "sentence_id": 1, "translation": "a"}',
        '{"score": -Infinity, "sentence_id": 2, "translation": ""}',
    ]
    records = read_nbest(write("nbest", lines), source=write("source", ["x", ""]))
    assert [(c.text, c.score) for r in records for c in r.candidates] == [("a", -0.5), ("", None)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "holds no candidates"),
        (FAIRSEQ[:1] * 2, "holds no candidates"),
        (["S-0\ta", "H-0\t-1\tb", "S-2\ta", "H-2\t-1\tb"], "line 3: id 1 is missing"),
        (["S-1\ta", "H-1\t-1\tb", "S-2\ta", "H-2\t-1\tb"], "line 1: id 0 is missing"),
        (["S-0\ta", "H-0\t-1\tb", "S-1\ta"], "line 3: source 2 has no candidates"),
        (["S-0\ta", "H-0\t-1\tb", "S-0\ta", "H-0\t-1\tb"], "line 3: id 0 is already on line 1"),
        (["S-0\ta", "H-0\tbad\tb"], "line 2: expected a score"),
        (["0 ||| a ||| f ||| -1", "2 ||| a ||| f ||| -1"], "line 2: id 1 is missing"),
        (["0 ||| a ||| f ||| -1", "1 ||| cut sh"], "line 2: expected id"),
        (['{"sentence_id": 2, "translation": "a"}'], "line 1: id 1 is missing"),
        (['{"translations": ["a", "b"], "scores": [1]}'], "line 1: there must be one of"),
        ([record("a", ("b", 0)), record("a")], "line 2: source 2 has no candidates"),
        ([record("a", ("b", 0), id=0), record("a", ("b", 0), id=2)], "line 2: id 1 is missing"),
        ([record("a", ("b", 0)), '{"source": "a", "cand'], "line 2: not valid JSON"),
        ([record("a", ("b", "high"))], 'line 1: a candidate\'s "score"'),
        ([record("a", (7, 0))], 'line 1: each candidate needs a "text"'),
        ([record("a", ("b", 0), version=2)], "line 1: this is version 2"),
        (["-1 ||| a", "b"], "line 2: expected a score"),
    ],
)
def test_a_faulty_list_gets_a_message_and_no_output(write, rerank_cli, tmp_path, lines, message):
    options = ["--source", write("source", ["a", "b"]), "-o", tmp_path / "out"]
    assert message in rerank_cli("run", write("nbest", lines), *options, status=2).err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["moses", "opennmt", "sockeye-3"])
def test_lists_without_sources_ask_for_them(write, name):
    with pytest.raises(PlainlyError, match="give --source"):
        read_nbest(write("nbest", LISTS[name]))


def test_plain_lists_can_be_checked_against_their_size(write):
    with pytest.raises(PlainlyError, match=r"has 2 lines, but .* 3 sources"):
        read_nbest(write("nbest", list("abcdef")), source=write("source", ["x", "y"]), nbest_size=2)


@pytest.mark.parametrize("nbest", [list("abcd"), [*"abcd", " "], ["0 ||| a ||| -1", "1 ||| c ||| -1"]])
@pytest.mark.parametrize("source", [["x", "y"], ["x", "y", ""]])
def test_blank_lines_at_the_end_shift_nothing(write, nbest, source):
    records = read_nbest(write("nbest", nbest), source=write("source", source))
    assert [(record.source, record.candidates[0].text) for record in records] == [("x", "a"), ("y", "c")]


def test_a_foreign_placeholder_is_never_output(write, rerank_cli):
    nbest = write("nbest", ["S-0\tPERSON@1 ran .", "H-0\t-1\tPERSON@2 ran .", "H-0\t-2\tPERSON@1 went ."])
    entities = write("e", ['{"format": "plainly-entities", "version": 1, "entities": {"PERSON@1": "Al"}}'])
    assert rerank_cli("run", nbest, "--entities", entities, "--detokenize", "--weights", "model=1").lines == [
        "Al went."
    ]
