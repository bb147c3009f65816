"""Plain text and Markdown."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from editing_support import every_word, prose, rewritten
from plainly import Simplifier
from plainly.documents.blocks import Reader
from plainly.documents.lines import split_lines
from plainly.documents.opening import Reading, from_bytes
from plainly.documents.places import with_places
from plainly_core.english.changes import find_changes
from support import NODE_MODULES, needs_tools, shell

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


MARKUP = r"""+++
title = "Not prose."

draft = true
+++

<pre>
Not prose.

Nor this.
</pre>

<!--
Not prose.
-->

$$
\\text{not prose}

\\text{at all} $$

<b>Note:</b> One *is* **here**, with $a. B$ and ![no](x.png) in it.

> [!NOTE]
> Two is in [a link](/no/prose "no") and [a reference][label].

!!! warning "A title"
    Three.[^a] Four.[4] Five is last.

[^a]: Six is a note.

- [ ] Seven is a task.

<!-- plainly off -->
Not prose.
<!-- plainly on -->

[label]: /not/prose
"""


def document(text, name="a.md"):
    return from_bytes(text.encode(), name, Reading())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_prose_is_found(end):
    assert prose(document(DOCUMENT.replace("\n", end))) == [
        "The first sentence is wrapped over two lines of this paragraph.",
        "The second has `a. B` in it.",
        "An item that goes on.",
        "A nested item.",
        "Ann Lee",
        "4 High Street",
    ]
    assert prose(document(MARKUP.replace("\n", end))) == [
        "Note: One is here, with $a. B$ and  in it.",
        "Two is in a link and a reference.",
        "Three.",
        "Four.[4]",
        "Five is last.",
        "Six is a note.",
        "Seven is a task.",
    ]


def test_an_indented_paragraph_of_plain_text_is_prose():
    assert prose(document("\tDear sir, we write.\n", "a.txt")) == ["Dear sir, we write."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was sold.The buyer left.", ["It was sold.", "The buyer left."]),
        ("It was sold.² Buyers left.12 Then rain.", ["It was sold.²", "Buyers left.12", "Then rain."]),
        (
            "4.2 Tenants pay under s. 12 and reg. 3. Owners do not.",
            ["Tenants pay under s. 12 and reg. 3.", "Owners do not."],
        ),
        ("Section 3. Fees are due.", ["Section 3. Fees are due."]),
        ("Open index.html or ASP.Net now.", ["Open index.html or ASP.Net now."]),
    ],
)
def test_sentences_as_people_type_them(text, expected):
    assert prose(document(text)) == expected


def test_an_item_that_finishes_its_lead_in_may_not_be_split():
    text = "You must not:\n\n- Smoke here, and leave.\n\nDo the following:\n\n- Sit, and wait.\n\n(a) stand, and go\n"
    found = [place.may_split for _, places in with_places(document(text).passages()) for place in places]
    assert found == [True, False, True, True, False]


def test_one_sentence_a_line_stays_so():
    text = "This first line holds exactly one whole sentence of text.\nThis second line holds another whole sentence.\n"
    assert len(list(document(text).passages())) == 2


def write(text, new):
    opened = document(text)
    (passage,) = opened.passages()
    return "".join(opened.write([find_changes(passage.text, new)]))


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("- one two three four\r\n  five six", "one two three four five 6", "- one two three four\r\n  five 6"),
        ("- one two three four\r\n  five", "one two seventeen four five", "- one two seventeen\r\n  four five"),
        ("See [the rules](a.md) and go.", "See the laws. Then go.", "See [the laws.](a.md) Then go."),
        ("It is **very** big.", "It is quite big.", "It is **quite** big."),
        ("It is big.", "It is *big* [a](b) <i>.", r"It is \*big\* \[a\](b) \<i\>."),
        ("Pay the levy.", "Pay R&D $5.", "Pay R&D $5."),
        ("It is **very** big.", "It is big.", "It is big."),
        ("Step 1. Go", "1. Go", r"1\. Go"),
    ],
)
def test_edits_keep_the_layout_and_insert_only_text(text, new, expected):
    assert write(text, new) == expected


@pytest.mark.parametrize("unit", ["A sentence.\n", "A sentence that is\nwrapped here.\n", "and on\n", "\n"])
def test_text_without_paragraphs_still_comes_in_small_blocks(unit):
    found = list(Reader(markdown=True).blocks(split_lines(unit * 3000)))
    assert max(block.text.count("\n") for block in found) <= 800
    assert all(block.text.startswith(unit) for block in found)


def test_code_stays_code_across_blocks():
    assert prose(document("```\n" + "Not prose.\n\n" * 500 + "```\nProse.")) == ["Prose."]


PARTS = [
    "\n",
    "\r\n",
    " ",
    "\t",
    "    ",
    "- ",
    "> ",
    "```",
    "#",
    "word",
    "Word",
    ". ",
    "\u2028",
    "*",
    "`",
    "[a](b)",
    "&lt;",
]


@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_offsets_point_at_the_words_and_no_change_is_no_change(text):
    opened = document(text)
    for passage in opened.passages():
        for word in re.finditer("[wW]ord", passage.text):
            assert text.startswith(word[0], passage.offset(word.start()))
    assert rewritten(opened, lambda _: ()) == text.encode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_markdown_comes_back_in_its_encoding(encoding):
    content = "# Café\r\n\r\nThe café is open, and it’s warm.".encode(encoding)
    assert rewritten(from_bytes(content, "a.md", Reading()), lambda _: ()) == content


def test_results_show_the_markdown_and_do_not_count_it():
    text = "**Note:** pay the [levy](/a/very/long/address/of/polysyllabic/information) _today_.\n"
    result = Simplifier(glossary={"levy": "fee"}, grade=99).simplify(text)
    (sentence,) = result.sentences
    assert text[sentence.start : sentence.end] == sentence.source == text.strip()
    assert result.text.strip() == sentence.text == sentence.source.replace("levy", "fee")
    assert [sentence.source[edit.start : edit.end] for edit in sentence.edits] == ["levy"]
    assert sentence.grade_before < 5


@needs_tools("node", "commonmark-spec")
def test_editing_every_word_keeps_the_structure_of_each_commonmark_example():
    def structure(tokens):
        for token in tokens:
            if token.type not in ("text", "softbreak"):
                yield token.type, token.attrs, token.info, token.content if token.type != "inline" else None
                yield from structure(token.children or ())

    script = f"console.log(JSON.stringify(require({str(NODE_MODULES / 'commonmark-spec')!r}).tests))"
    examples = [example["markdown"].replace("→", "\t") for example in json.loads(shell("node", "-e", script).stdout)]
    edited = [rewritten(document(example), every_word).decode() for example in examples]
    parse = MarkdownIt("commonmark").parse
    assert [
        (a, b) for a, b in zip(examples, edited, strict=True) if [*structure(parse(a))] != [*structure(parse(b))]
    ] == []
    assert sum(a != b for a, b in zip(examples, edited, strict=True)) > 300
