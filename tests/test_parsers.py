"""Every parser, given a damaged copy of a good file, either reads it or names the fault."""

import io
import json
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly.documents.opening import Reading, open_document
from plainly.editing.glossary import read_glossary
from plainly.evaluation.ratings import read_means
from plainly.evaluation.study import Item, Study
from plainly_core.complexity.labels import read_ratings
from plainly_core.corpora.pairs import read_corpus
from plainly_core.errors import PlainlyError
from plainly_core.files.textio import iter_raw_lines, read_lines
from plainly_core.files.vectors import iter_vectors
from plainly_core.method.loss_weights import read_complexities
from plainly_core.method.placeholders import iter_tables
from rerank import read_nbest
from rerank.weights import resolve_weights
from treelabel.corpus import read_triples
from treelabel.parsing import read_conllu
from treelabel.tables import iter_rules

STUDY = Study(["fluency"], ["a"], {"r1": Item(1, "x", "y", ["a"])})


def nbest(path):
    return read_nbest(path, source=path.with_name("source"))


def passages(*reading):
    return lambda path: open_document(path, Reading(*reading)).passages()


def document():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        packed.writestr(zipfile.ZipInfo("word/document.xml"), "<d><p><r><t>Hi</t></r></p></d>", zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


PARSERS = {
    "text": (read_lines, "café\r\ntwo\n".encode("utf-16")),
    "docx": (passages("docx"), document()),
    "markdown": (passages("markdown"), "- A *b* [c](d)\n  `e`.\n\n> f\n"),
    "html": (passages("html"), '<!doctype html><meta charset="utf-8"><p>A &amp; <b>b</b><!-- c --></p>'),
    "csv": (passages("csv", ["b"]), 'a,b\n1,"x ""y"" z"\n'),
    "lists": (nbest, '["a", "b"]\n'),
    "tabs": (nbest, "one two\tthree four\n"),
    "fairseq": (nbest, "S-0\ta\nH-0\t-1\tb\nD-0\t-1\tb\nH-0\t-2\tc\nD-0\t-2\tc\n"),
    "sockeye": (nbest, '{"sentence_id": 1, "translations": ["a", "b"], "scores": [[1], [2]]}\n'),
    "moses": (nbest, "0 ||| a ||| F= 1 ||| -1\n0 ||| b ||| F= 2 ||| -2\n"),
    "plain": (nbest, "-1 ||| a\n-2 ||| b\n"),
    "jsonl": (nbest, '{"id": 0, "source": "a", "candidates": [{"text": "b", "score": -1, "scores": {"x": 1}}]}\n'),
    "entities": (iter_tables, '{"format": "plainly-entities", "version": 1, "entities": {"PERSON@1": "Al"}}\n'),
    "weights": (resolve_weights, '{"format": "plainly-rerank-weights", "version": 1, "weights": {"fluency": 1}}'),
    "complexities": (read_complexities, "# plainly-weights version 1\nbig\t0.5\nhuge\t1\n"),
    "ratings": (read_ratings, "word,rating\nbig,1,2\nhuge,3\n"),
    "glossary": (read_glossary, 'term;wording\nlevy;"a fee"\n'),
    "pairs": (lambda path: read_corpus([path]), "corpus\tcomplex\tsimple\nx\ta , b\tc\n"),
    "newsela": (lambda path: read_corpus([path]), "DOC1\tV0\tV2\ta\tb\nDOC2\tV0\tV4\tc\td\n"),
    "google": (lambda path: read_triples([path]), '{"graph": {"sentence": "a b"},\n"compression": {"text": "a"}}'),
    "conllu": (
        read_conllu,
        "1-2\tab" + "\t_" * 8 + "\n1\ta\ta\tX\tX\t_\t2\tdep\t_\t_\n2\tb\tb\tX\tX\t_\t0\troot\t_\t_\n",
    ),
    "ppdb": (iter_rules, "[X] ||| huge ||| big ||| p(e|f)=0.5 ||| 0-0 ||| Equivalence\n"),
    "simple-ppdb": (iter_rules, "huge\tbig\t0.5\t4.2\n"),
    "vectors": (iter_vectors, "2 2\na 0.5 1\nb 1 2\n"),
    "vectors.bin": (iter_vectors, b"1 2\na " + struct.pack("<2f", 0.5, 1)),
    "key": (lambda path: Study.load(path).items, json.dumps(json.loads(STUDY.dump_key()))),
    "sheet": (lambda path: read_means([path], STUDY), "id,fluency\nr1,4\n"),
}
PIECES = [
    "",
    "\n",
    "\t",
    " ",
    ",",
    ";",
    '"',
    "-",
    "0",
    "9" * 30,
    "1e999",
    "nan",
    "null",
    "[]",
    "{",
    "|||",
    "²",
    "#",
    "\0",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 300), st.integers(0, 4), st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2)),
    max_size=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsers")
    (folder / "source").write_text("a\n")
    return folder


@pytest.mark.parametrize("name", PARSERS)
@given(edits=EDITS)
def test_damage_is_read_or_named(folder, name, edits):
    read, good = PARSERS[name]
    content = bytearray(good if isinstance(good, bytes) else good.encode())
    for place, removed, added in edits:
        start = place % len(content)
        content[start : start + removed] = added
    (path := folder / name).write_bytes(content)
    try:
        assert list(read(path)) or edits
    except PlainlyError as error:
        assert edits
        assert name in str(error)


LINE = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))


@given(st.lists(LINE), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_lines_come_back_as_they_were(folder, lines, end, encoding):
    rows = [line + end for line in lines]
    (folder / "lines").write_bytes("".join(rows).encode(encoding))
    assert list(iter_raw_lines(folder / "lines")) == rows


@given(st.permutations([(source, rank) for source in range(4) for rank in range(3)]))
def test_rows_in_any_order_reach_their_sources(folder, rows):
    (folder / "four").write_text("a\nb\nc\nd\n")
    (folder / "shuffled").write_text("".join(f"H-{source}\t-1\t{rank}\n" for source, rank in rows))
    found = [[int(c.text) for c in r.candidates] for r in read_nbest(folder / "shuffled", source=folder / "four")]
    assert found == [[rank for source, rank in rows if source == wanted] for wanted in range(4)]
