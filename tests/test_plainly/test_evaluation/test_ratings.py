"""Rating sheets, filled with made-up numbers."""

import csv
import io
import json

import pytest

from support import page_data

SOURCES = ['=HYPERLINK("x")', "+1, they said; yes.", "-2 is cold.", "@home is café", "", "Same for both."]
MADE_UP = {"short": [1, 2, 3, 2], "long": [4, 4, 5, 5]}


@pytest.fixture
def study(write, plainly_cli, tmp_path):
    """The sheet's rows, and a function that reads rows back as a filled sheet."""
    systems = [write(f"{name}.txt", [f"{s} {name}" for s in SOURCES[:4]] + SOURCES[4:]) for name in MADE_UP]
    files = ["-o", tmp_path / "sheet.csv", "--key", tmp_path / "key.json"]
    plainly_cli("ratings", "sheet", "--source", write("source", SOURCES), "--system", *systems, *files)

    def table(rows, *options, delimiter=",", status=0):
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        sheet = write("filled.csv", text.getvalue().encode("cp1252"))
        return plainly_cli("ratings", "table", sheet, *files[2:], *options, status=status)

    return list(csv.reader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines())), table


def filled(rows):
    def rating(row):
        name = row[2].split()[-1]
        return MADE_UP[name][SOURCES.index(row[1][1:])] if name in MADE_UP else 3

    return [rows[0], *([*row[:3], rating(row), 5, 3] for row in rows[1:])]


def test_the_sheet_is_blind_shuffled_and_holds_no_formula(study):
    header, *rows = study[0]
    assert header == ["id", "original", "rewrite", "fluency", "adequacy", "simplicity"]
    assert len(rows) == 9  # equal outputs share a row, and an empty source has none
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    order = [SOURCES.index(row[1].removeprefix("'")) for row in rows]
    assert order != sorted(order)


def test_means_intervals_and_significance(study, tmp_path):
    rows, table = study
    short, long = map(json.loads, table(filled(rows), "--json", "--html", tmp_path / "page").lines)
    assert short["fluency"] == {"mean": 2.2, "margin": pytest.approx(2.776445 * (0.7 / 5) ** 0.5)}
    assert long["fluency"]["p"] == pytest.approx(0.0217, abs=1e-3)  # t = 3.651 on 4 degrees of freedom
    assert (long["adequacy"]["p"], long["all"]["mean"]) == (1, pytest.approx(12.2 / 3))
    assert "4.20 ± 1.04*" in table(filled(rows)).out
    assert {band["y"] for band in page_data((tmp_path / "page").read_text())["bands"]["adequacy"]} == {5}


def test_a_sheet_that_was_sorted_titled_and_saved_with_semicolons(study):
    header, *rows = filled(study[0])
    messy = [["My ratings"], [], [cell.upper() for cell in header], *sorted(rows, reverse=True), [""] * 6]
    assert study[1](messy, delimiter=";").out == study[1]([header, *rows]).out


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [(3, "7", "line 3: fluency is rated from 1 to 5"), (4, "good", "line 3: expected a number"), (0, "r1", "no id")],
)
def test_a_bad_cell_is_named(study, column, value, message):
    rows = filled(study[0])
    rows[2][column] = value
    assert message in study[1](rows, status=2).err


def test_blanks_are_counted_and_not_taken_for_zero(study):
    rows = filled(study[0])
    rows[1][4] = ""
    result = study[1](rows, "--json")
    assert "1 of its 27 ratings are missing" in result.err
    assert [json.loads(line)["adequacy"]["mean"] for line in result.lines] == [5, 5]


def test_a_sheet_is_never_overwritten(study, plainly_cli, tmp_path):
    files = ["--source", tmp_path / "source", "--system", tmp_path / "source", "--key", tmp_path / "new"]
    assert "exists" in plainly_cli("ratings", "sheet", *files, "-o", tmp_path / "sheet.csv", status=2).err
