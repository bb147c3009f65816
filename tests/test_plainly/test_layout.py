import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly import PlainlyError
from plainly.documents import layout
from plainly.editing.glossary import Glossary, read_glossary
from plainly.editing.triage import reason_to_skip
from plainly_core.english.changes import splice

DOCUMENT = """---
title: Not prose.
---
# A heading.

Also a heading
--------------

The first sentence is wrapped over two lines of this
paragraph. The second has `a. B` in it.

- An item that goes
  on.
  1. A nested item.

```sh
Not prose.

Still not.
```

    Indented code.

> A quotation
> in two lines.

| A table. | Cell. |

Ann Lee
4 High Street
"""


def blocks(text):
    return list(layout.blocks(layout.split_lines(text)))


def prose(text):
    return [place.source for block in blocks(text) for place in block.places()]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_prose_is_found(end):
    assert prose(DOCUMENT.replace("\n", end)) == [
        "The first sentence is wrapped over two lines of this paragraph.",
        "The second has `a. B` in it.",
        "An item that goes on.",
        "A nested item.",
        "A quotation in two lines.",
        "Ann Lee",
        "4 High Street",
    ]


def test_one_sentence_a_line_stays_so():
    text = "This first line holds exactly one whole sentence of text.\nThis second line holds another whole sentence.\n"
    assert len(blocks(text)[0].paragraphs) == 2


def test_rewrapping_keeps_width_margin_and_line_ends():
    text = "> - one two three four\r\n>   five six"
    (block,) = blocks(text)
    assert block.assemble(block.places(), ["aaaa bbbb cccc `d d d` e"]) == "> - aaaa bbbb cccc\r\n>   `d d d` e"


@pytest.mark.parametrize(
    "unit", ["A sentence.\n", "A sentence that is\nwrapped here.\n", "and on\n", "\n", "    code\n"]
)
def test_text_without_paragraphs_still_comes_in_small_blocks(unit):
    found = blocks(unit * 3000)
    assert max(block.text.count("\n") for block in found) <= 500
    assert all(block.text.startswith(unit) for block in found)


def test_code_stays_code_across_blocks():
    assert prose("```\n" + "Not prose.\n\n" * 500 + "```\nProse.") == ["Prose."]


@given(
    st.lists(
        st.sampled_from(["\n", "\r\n", " ", "\t", "    ", "- ", "> ", "```", "#", "word", "Word", ". ", "\u2028"])
    ).map("".join)
)
def test_offsets_point_at_the_sentences(text):
    position = 0
    assert "".join(block.text for block in blocks(text)) == text
    for block, place in ((each, place) for each in blocks(text) for place in each.places()):
        start, end = block.span(place)
        assert position <= start < end
        assert text[start:end].replace(">", "").split() == place.source.replace(">", "").split()
        position = end


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An automobile, a levy and an unusual levy.", "A car, an extra fee and an unusual extra fee."),
        ("Pay a levy. Levy rates rise.", "Pay an extra fee. Extra fee rates rise."),
        ("The levy board, levying `levy` at www.levy.org.", "The levy board, levying `levy` at www.levy.org."),
        ("The US helps us.", "The United States helps us."),
    ],
)
def test_glossary(text, expected):
    glossary = Glossary({"automobile": "car", "levy": "extra fee", "levy board": "levy board", "US": "United States"})
    assert splice(text, glossary.changes(text)) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["# plainly-glossary version 1", "levy\tfee, small"],
        ["Term,Wording", "", 'levy,"fee, small"'],
        ["Term,Plain English", 'levy,"fee, small"'],
        ["levy;fee, small", ";"],
        ["My terms", "wording;note;term", "fee, small;;levy"],
    ],
)
def test_glossary_files(write, lines):
    assert read_glossary(write("glossary", lines)) == {"levy": "fee, small"}


def test_a_bad_glossary_row_is_named(write):
    with pytest.raises(PlainlyError, match="line 2: expected 2 columns"):
        read_glossary(write("glossary", ["a\tb", "lonely"]))


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("The dog ran home.", "already easy"),
        ("Yours sincerely,", "not a sentence"),
        ("Die Behörde hat den Antrag nach gründlicher Prüfung abgelehnt.", "not English"),
        ("La commission a rejeté la demande après un examen approfondi.", "not English"),
        ("委員会は申請を却下した.", "not English"),
        ("Concomitant administration of anticoagulants is contraindicated.", None),
    ],
)
def test_triage(sentence, reason):
    assert reason_to_skip(sentence) == reason
