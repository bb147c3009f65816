"""Lists as people really have them."""

import pytest

from rerank import PlainlyError, read_nbest


@pytest.fixture
def read(write):
    def read(lines, **options):
        records = read_nbest(write("list", lines), source=write("source", ["One.", "Two."]), **options)
        return [[candidate.text for candidate in record.candidates] for record in records]

    return read


@pytest.mark.parametrize(
    "lines",
    [
        ["A a.\tB b.", "C c.\tD d."],
        ['["A a.", "B b."]', '["C c.", "D d."]'],
        ['[{"generated_text": "A a."}, {"generated_text": "B b."}]', '["C c.", "D d."]'],
        ["0.4\tA a.", "0.3\tB b.", "0.2\tC c.", "0.1\tD d."],
        ["H\t-0.1\tA a.", "H\t-0.2\tB b.", "H\t-1\tC c.", "H\t-2\tD d."],
    ],
)
def test_two_candidates_a_source(read, lines):
    assert read(lines) == [["A a.", "B b."], ["C c.", "D d."]]


def test_what_simplify_writes_reads_back(write, plainly_cli):
    source = write("source", ["Hello.", "Residents are required to obtain a permit prior to the event."])
    written = plainly_cli("simplify", "--lines", "--nbest", 3, "-i", source).out
    assert [len(record.candidates) for record in read_nbest(write("list", written), source=source)] == [1, 3]


def test_the_escapes_of_moses_are_undone(read):
    lines = ["He didn &apos;t say &quot; well @-@ made &quot; .", "Tea &amp; toast ."]
    assert read(lines, detokenize=True) == [['He didn\'t say "well-made".'], ["Tea & toast."]]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["H-0\t-1\t13 262 1410", "H-1\t-1\t383 32 13"], "--bpe gpt2"),
        (["0\tA a.", "0\tB b.", "0\tC c.", "1\tD d."], "ids"),
        (["-1.5\tA a.\tB b.", "-1.5\tC c.\tD d."], "more columns"),
    ],
)
def test_what_would_be_misread_is_named(read, lines, message):
    with pytest.raises(PlainlyError, match=message):
        read(lines)
