"""The parts of a sentence's path that need no model."""

import random
from dataclasses import astuple
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly import Edit
from plainly.documents.passage import Passage, Piece
from plainly.documents.places import places_of
from plainly.editing.consistency import Wordings
from plainly.editing.editor import Draft
from plainly.editing.glossary import Terms
from plainly.editing.judge import TrackRecord, key_of
from plainly.editing.levels import LEVELS, Level
from plainly.editing.proposal import Proposal
from plainly.editing.protected import protected_spans, touched
from plainly.editing.selection import Judged, best_set, objections, total_risk
from plainly.editing.view import View
from plainly.result import describe
from plainly_core.english.changes import Change, find_changes, splice
from plainly_core.english.sentences import quotations
from rerank.guards.critic import Verdict


@pytest.mark.parametrize("seed", range(30))
def test_the_best_set_is_that_of_brute_force(seed):
    chance, sentence, level = random.Random(seed), "word " * 12, Level("medium", least=0.1, price=5, limit=0.15)
    edits = []
    for _ in range(8):
        first = chance.randrange(10)
        change = Change(5 * first, 5 * (first + chance.randint(1, 3)) - 1, "new")
        edits.append(Judged(Proposal((change,), "test"), risk=chance.uniform(0, 0.1), gain=chance.uniform(0.5, 2)))

    def worth(chosen):
        return sum(edit.gain - level.price * edit.risk for edit in chosen)

    def allowed(chosen):
        spans = sorted(edit.proposal.changes[0] for edit in chosen)
        return total_risk(chosen) <= level.limit and all(a.end < b.start for a, b in combinations(spans, 2))

    found = best_set(sentence, edits, level)
    subsets = (subset for size in range(9) for subset in combinations(edits, size))
    assert allowed(found)
    assert worth(found) == pytest.approx(max(map(worth, filter(allowed, subsets))))


@pytest.mark.parametrize(
    "sentence",
    [
        'She wrote, "We require it."',
        "The word 'require' is old.",
        "Run `we require it` now.",
        "See the [page](help/require/index.md).",
        "Pass --require to the tool.",
        "Open /etc/require/main.conf now.",
        "Open C:\\require\\main now.",
        "Set require_all to true.",
        "We know that $x = require(y)$ holds.",
        "Hello {require}, and welcome.",
        "They Require Proof of it.",
    ],
)
def test_protected_spans(sentence):
    changes = find_changes(sentence, sentence.replace("require", "need").replace("Require", "Need"))
    assert touched(changes, protected_spans(sentence, quotations(sentence), Terms(["require proof"], any_case=True)))


def test_the_words_around_protected_spans_may_change():
    sentence = 'We require the tenant\'s "consent" and/or a [form](a/b.md), e.g. for $5 or $10.'
    changes = find_changes(sentence, 'We need the renter\'s "consent" or a [sheet](a/b.md), such as for $5 or $10.')
    assert not touched(changes, protected_spans(sentence, quotations(sentence), Terms([])))


def test_a_quotation_covers_the_sentences_inside_it():
    text = 'He said: "It was late. We were tired. We left." Then he sat down.'
    places = places_of(Passage((Piece(text, 0, len(text)),)))
    assert [[place.source[start:end] for start, end in place.quotations] for place in places] == [
        ['"It was late.'],
        ["We were tired."],
        ['We left."'],
        [],
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("an tenant (who pays rent and bills) must inform the Council;", '"a" and "an"'),
        ("A tenant (who pays rent and bills) must inform the Council;", "begins"),
        ("a tenant (who pays rent and bills) must inform the Council.", "ends"),
        ("a tenant who pays rent and bills) must inform the Council;", "bracket"),
        ("a tenant (who pays rent. And bills) must inform the Council;", "in brackets"),
        ("a tenant (who pays rent and bills) must *inform* the Council;", "markup"),
        ("a tenant (who pays rent and bills) must inform the the Council;", "spelling"),
        ("a tenant (who pays rent and bills) must inform the council;", '"Council"'),
    ],
)
def test_an_edit_keeps_the_sentences_form(text, reason):
    source = "a tenant (who pays rent and bills) must inform the Council;"
    assert reason in "; ".join(objections(source, [Proposal(find_changes(source, text), "test")], LEVELS["medium"]))


@given(st.lists(st.sampled_from(["it’s", "cafe\u0301", "co\u00adop", "levy", "\u00a0", " ", "  ", "“x”"]), max_size=8))
def test_an_edit_of_the_view_changes_only_its_own_words(pieces):
    around = " ".join(pieces)
    source = f"{around} purchase {around}."
    first = source.find("levy")
    view = View(source, [Change(first, first + 4, "extra fee")] if first >= 0 else [])
    start = view.text.index("purchase")
    assert splice(source, [view.restore((Change(start, start + 8, "buy"),))]) == source.replace("purchase", "buy")


def settle(rows):
    """Each row is a sentence, a word in it, its chosen wording, and other wordings that passed."""
    document, texts = Wordings(), []
    for sentence, word, *wordings in rows:
        start = sentence.index(word)
        edits = [Edit(start, start + len(word), word, after, risk=0.01, kind="rewording") for after in wordings]
        (draft,) = document.settle([Draft(describe(sentence, (0, 0), edits[:1]), tuple(edits[1:]))])
        texts.append(draft.sentence.text)
    return texts


def test_a_term_gets_one_wording_and_a_verb_need_not():
    rows = [
        ("Your remuneration rises.", "remuneration", "pay"),
        ("Remuneration is taxed.", "Remuneration", "Wages", "Pay"),
        ("We withhold remuneration.", "remuneration", "salary"),
        ("We provide meals.", "provide", "give"),
        ("We provide a service.", "provide", "offer"),
    ]
    expected = [
        "Your pay rises.",
        "Pay is taxed.",
        "We withhold remuneration.",
        "We give meals.",
        "We offer a service.",
    ]
    assert settle(rows) == expected


def test_a_defined_term_stays_in_later_sentences():
    rows = [
        ('Here "dwelling" means a flat that we own.', "Here", "Here,"),
        ("Dwellings are let.", "Dwellings", "Homes"),
    ]
    assert settle(rows)[1] == "Dwellings are let."


def test_a_track_record_moves_the_risk_of_its_own_edit_alone(tmp_path):
    sentence = "They Obtain and modify it."
    known, other = (
        Proposal(find_changes(sentence, sentence.replace(*swap)), "test")
        for swap in [("Obtain", "Get"), ("modify", "fix")]
    )
    weights = {"wrong": [1, 1, 0, 0, 0], "simpler": [1, 0, 0, 0, 0]}
    TrackRecord({key_of("obtain", (Change(0, 6, "get"),)): [40, 0, 0, 0]}, weights).save(tmp_path / "record")
    record = TrackRecord.load(tmp_path / "record")
    verdict = Verdict(wrong=0.5, omits=0.1, simpler=0.8)
    assert astuple(record.revise(sentence, known, verdict)) == pytest.approx((0.7 / 42, 0.1, 0.8))
    assert record.revise(sentence, other, verdict).wrong == pytest.approx(0.35)
