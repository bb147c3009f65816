import pytest

from plainly import PlainlyError
from plainly.editing.glossary import Glossary, read_glossary
from plainly.editing.triage import reason_to_skip
from plainly_core.english.changes import splice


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
