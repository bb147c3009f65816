import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly_core.english.changes import find_changes, follow, inverse, splice
from plainly_core.english.sentences import quotations


@given(st.text("ab .,'"), st.text("ab .,'"))
def test_changes_turn_the_source_into_the_text_and_back(source, text):
    changes = find_changes(source, text)
    assert splice(source, changes) == text
    assert splice(text, inverse(source, changes)) == source
    for position, character in enumerate(source):
        if not any(change.start <= position < change.end for change in changes):
            assert text[follow(position, changes)] == character


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        (
            "Pay prior to the commencement.",
            "Pay before the start.",
            [("prior to", "before"), ("commencement", "start")],
        ),
        ("For the use of it, ask the use of it.", "For using it, ask the use of it.", [("the use of", "using")]),
    ],
)
def test_changes_are_whole_phrases_and_no_more(source, text, expected):
    assert [(source[start:end], after) for start, end, after in find_changes(source, text)] == expected


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ('She said, "Stop. It isn\'t safe." We left.', ['"Stop. It isn\'t safe."']),
        ("The ‘owner’s share’ and the tenants’ “net rent” differ.", ["‘owner’s share’", "“net rent”"]),
        ("In the '90s a 12\" record was the firm's best.", []),
        ('He wrote: "It goes on', ['"It goes on']),
        ('It ends here," he said.', ['It ends here,"']),
    ],
)
def test_quotations(paragraph, expected):
    assert [paragraph[start:end] for start, end in quotations(paragraph)] == expected
