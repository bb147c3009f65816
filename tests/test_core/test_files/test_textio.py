import gzip
import os

import numpy as np
import pytest

from plainly_core.errors import InputError, PlainlyError, require
from plainly_core.files.textio import read_aligned, read_lines
from plainly_core.files.writing import write_lines
from plainly_core.storage import Format

TEXT = "caf\u00e9 one\n\ntwo\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.rstrip().encode(),
        TEXT.replace("\u00e9", "e\u0301").encode(),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
    ids=[
        "plain",
        "bom",
        "utf16",
        "utf16-no-bom",
        "utf32",
        "windows-1252",
        "crlf",
        "cr",
        "no-final-newline",
        "decomposed",
        "gzip",
    ],
)
def test_everyday_files_read_alike(write, content):
    assert read_lines(write("text", content)) == ["caf\u00e9 one", "", "two"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_longer_than_the_sample_of_its_encoding(write, encoding, pack):
    lines = ["a", *["€é€ " * 400] * 2700]
    assert read_lines(write("text", pack("\n".join(lines).encode(encoding)))) == lines


def test_a_file_that_a_killed_run_left_is_taken_over(write, tmp_path):
    for name in (".out.part", ".out.part.lock"):
        write(name, "")
    write_lines(tmp_path / "out", ["new"])
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_unicode_separators_do_not_shift_lines(write):
    assert read_lines(write("text", "a\u2028b\x85c\x0cd\ne\n")) == ["a\u2028b\x85c\x0cd", "e"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fine\nпривет\n".encode("cp1251"), "text, line 2: this file mixes encodings, or is neither"),
        ("café\n".encode("cp1252") + "café\n".encode(), "text, line 2: this file mixes encodings"),
        (b"%PDF-1.7\n", "text: this is a PDF file"),
        (b"a\n" + b"a" * 10_000_001, "text, line 2: this line is over the limit"),
        (b"fine\n\x00\x01", "text, line 2: this is binary"),
        (gzip.compress(b"line\n" * 1000, mtime=0)[:-12], "damaged or cut short"),
    ],
    ids=["cyrillic", "mixed", "pdf", "long-line", "binary", "short-gzip"],
)
def test_bad_bytes_are_named(write, content, message):
    with pytest.raises(InputError, match=message):
        read_lines(write("text", content))


def test_unequal_files_are_refused(write):
    with pytest.raises(InputError, match=r"b: has 1 lines, but .*a has 2"):
        read_aligned([write("a", ["1", "2"]), write("b", ["1"])])


def test_only_surplus_blank_lines_at_the_end_are_forgiven(write):
    assert read_aligned([write("a", ["1", "2"]), write("b", ["1", "", " ", ""])]) == [["1", "2"], ["1", ""]]
    with pytest.raises(InputError, match="has 3 lines"):
        read_aligned([write("a", ["1", "2"]), write("b", ["1", "", "2"])])


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    def lines():
        yield "new"
        raise KeyboardInterrupt

    path = write("out", ["old"])
    with pytest.raises(KeyboardInterrupt):
        write_lines(path, lines())
    assert path.read_text() == "old\n"
    assert list(tmp_path.iterdir()) == [path]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_lines(pipe, ["hello"])
    assert os.read(reader, 100) == b"hello\n"
    assert pipe.is_fifo()
    os.close(reader)


def test_a_missing_extra_gives_its_install_command():
    with pytest.raises(PlainlyError, match=r"pip install '\.\[kenlm\]'"):
        require("no_such_module", extra="kenlm")


def test_stored_files_are_checked(tmp_path):
    def load(stored):
        with stored.open(path) as (arrays, fields):
            return arrays["a"].tolist(), fields["note"]

    path = tmp_path / "model"
    Format("thing", 2).save(path, {"a": np.arange(3)}, {"note": "é"})
    assert load(Format("thing", 3)) == ([0, 1, 2], "é")
    with pytest.raises(InputError, match=r"version 2 .* Upgrade"):
        load(Format("thing", 1))
    with pytest.raises(InputError, match="not a other file"):
        load(Format("other", 2))
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="damaged or cut short"):
        load(Format("thing", 2))
