import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly.editing.glossary import read_glossary
from plainly_core.complexity.labels import read_ratings
from plainly_core.corpora.pairs import read_tsv
from plainly_core.errors import InputError
from plainly_core.files.tables import split_rows
from plainly_core.method.loss_weights import read_complexities
from treelabel.corpus import read_triples
from treelabel.tables import iter_rules

TEXTS = [['Well, he said "no"; twice', "He said no"], ["café", "shop"]]
TABLES = {
    "weights": (read_complexities, ["word", "complexity"], [["big", "0.5"], ["café", "1.214"]]),
    "ratings": (read_ratings, ["text", "rating"], [["big, very", "2.5"], ["café", "3"]]),
    "pairs": (lambda path: list(read_tsv(path)), ["complex", "simple"], TEXTS),
    "glossary": (read_glossary, ["term", "wording"], TEXTS),
    "compressions": (lambda path: read_triples([path]), ["sentence", "compression"], TEXTS),
    "paraphrases": (
        lambda path: list(iter_rules(path)),
        ["phrase", "paraphrase", "p"],
        [["a b", "c", "0.5"], ["d", "e", "1"]],
    ),
}


def sheet(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", TABLES)
def test_every_table_reads_as_a_spreadsheet_saves_it(write, name, separator):
    read, header, rows = TABLES[name]
    expected = read(write("clean", ["\t".join(row) for row in rows]))
    assert len(expected) == 2
    first, second = ([cell.replace(".", ",") if separator == ";" else cell for cell in row] for row in rows)
    messy = [["My table", ""], [], [cell.upper() for cell in header], first, ["", ""], second]
    notes = [[*header[::-1], "Notes"], *([*row[::-1], "checked"] for row in rows)]
    assert read(write("reordered", sheet(notes, delimiter=separator))) == expected
    assert read(write("messy", sheet(messy, delimiter=separator).encode("cp1252"))) == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a,1", '"b,2', "c,3"], "line 2: .* is a quote left open"),
        (["a;1,234"], "line 1: 1,234 could be a decimal or a thousand"),
        (["lost", "b\t2"], "line 1: expected text"),
    ],
)
def test_what_is_ambiguous_is_refused(write, lines, message):
    with pytest.raises(InputError, match=message):
        read_ratings(write("ratings", lines))


@given(st.lists(st.lists(st.text('ab,;"', min_size=1), min_size=2, max_size=2), min_size=1), st.sampled_from(",;\t"))
def test_quoted_cells_come_back_whole(rows, separator):
    lines = sheet(rows, delimiter=separator, quoting=csv.QUOTE_ALL).splitlines()
    assert [cells for _, cells in split_rows(lines, "table", corpus=True)] == rows
