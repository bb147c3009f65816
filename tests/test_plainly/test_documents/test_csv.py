import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editing_support import rewritten
from plainly.documents.opening import Reading, from_bytes
from plainly_core.english.changes import Change

TABLE = 'id,Text,notes\r\n1,"A levy, ""now""\nand a levy.",levy\r\n\r\n2, A levy.,levy\r\n3\r\n4,=levy(),"a"'


@pytest.fixture
def simplify(write, plainly_cli):
    def run(table, *options, wording="fee", **more):
        glossary = write("terms.tsv", [f"levy\t{wording}"])
        return plainly_cli(
            "simplify", "--grade", 99, "--glossary", glossary, "-i", write("a.csv", table), *options, **more
        )

    return run


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("top", ["", "\ufeff", "Our strings\r\n"])
def test_only_the_chosen_column_changes(simplify, separator, top):
    table = top + TABLE.replace(",", separator)
    expected = table.replace("A levy", "A fee").replace("a levy", "a fee")
    assert simplify(table, "--column", "text").out == expected


def test_columns_are_named_and_asked_for(simplify):
    assert "'id', 'Text', 'notes'; name one with --column" in simplify(TABLE, status=2).err
    assert "no column 'body'" in simplify(TABLE, "--column", "body", status=2).err
    assert "line 2:" in simplify('a,b\n1,"open\n2,x\n', "--column", "b", status=2).err


@pytest.mark.parametrize("wording", ["=1+1", "+1", "-1", "@sum"])
def test_no_edit_makes_a_formula(simplify, wording):
    assert simplify("id,text\n1,levy due\n", "--column", "text", wording=wording).lines[1] == f"1,'{wording} due"


CELL = st.text('ab ,"', max_size=5).map(lambda text: f"c{text}c")


@given(st.lists(st.tuples(CELL, CELL), max_size=4), CELL, st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_insertion_stays_in_its_cell(rows, inserted, quoting):
    csv.writer(buffer := io.StringIO(), quoting=quoting).writerows([("one", "two"), *rows])
    document = from_bytes(buffer.getvalue().encode(), "a.csv", Reading(columns=["one"]))
    assert rewritten(document, lambda _: ()).decode() == buffer.getvalue()
    found = rewritten(document, lambda _: [Change(0, 1, inserted)]).decode()
    assert list(csv.reader(io.StringIO(found)))[1:] == [[inserted + one[1:], two] for one, two in rows]
