import json

import pytest

from rerank import Candidate, Reranker
from rerank.guards.rules import LEVELS, violations

NEVER = [
    ("Take 5 tablets.", "Take 6 tablets.", "quantity"),
    ("Take the tablets.", "Take two tablets.", "quantity"),
    ("Take 5 mg daily.", "Take 5 g daily.", "quantity"),
    ("Take 0.5 mg.", "Take 5 mg.", "quantity"),
    ("It fell to -5 °C.", "It fell to 5 °C.", "quantity"),
    ("It costs £40.", "It costs $40.", "quantity"),
    ("It costs £4 million.", "It costs £4 billion.", "quantity"),
    ("Reply within 14 days.", "Reply within 14 weeks.", "quantity"),
    ("Wait at least 2 hours.", "Wait up to 2 hours.", "quantity"),
    ("It opens at 9 a.m. daily.", "It opens at 9 p.m. daily.", "quantity"),
    ("She has 5 cats and 3 dogs.", "She has 3 cats and 5 dogs.", "swaps numbers"),
    ("It rose from 5 to 10.", "It rose from 10 to 5.", "swaps numbers"),
    ("Pay by 3 March.", "Pay by 3 May.", "date"),
    ("We close on Monday.", "We close on Friday.", "date"),
    ("The mayor met Garcia.", "The mayor met Lopez.", "name"),
    ("Maria signed it.", "John signed it.", "name"),
    ("He lives in South Africa.", "He lives in Africa.", "name"),
    ("We met John Smith and Mary Jones.", "We met John Jones and Mary Smith.", "name"),
    ("See https://example.org/a for more.", "See https://example.org/b for more.", "example.org/a"),
    ("Write to help@example.org today.", "Write to us today.", "help@example.org"),
    ("Run `make test` first.", "Run `make` first.", "make test"),
    ("The drug is safe.", "The drug is not safe.", "negation"),
    ("The drug isn’t safe.", "The drug is safe.", "negation"),
    ("Do not consume it.", "Eat it.", "negation"),
    ("You are ineligible.", "You are eligible.", "negation"),
    ("The plan is legal.", "The plan is illegal.", "negation"),
    ("He does not smoke but he drinks.", "He smokes but he does not drink.", "negation"),
    ("He refused the offer and signed.", "He turned down the offer and never signed.", "negation"),
    ("The unit is important.", "The part is not big.", "negation"),
    ("Payment is required.", "You should pay.", 'invents "should"'),
    ("You must pay.", "You may pay.", 'turns "must" into "may"'),
    ("Inject 2 ml/kg slowly.", "Inject 2 ml slowly.", "what a quantity measures"),
    ("The cap is £90 per claim.", "The cap is £90.", "what a quantity measures"),
    ("Rents fell by 3%.", "Rents fell to 3%.", "what a quantity measures"),
    ("Apply prior to 5 June.", "Apply after 5 June.", "what a quantity measures"),
    ("Use one patch at night.", "Use patches at night.", "one patch"),
    ("Staff are not obliged to reply.", "Staff must not reply.", "need not"),
    ("No tenant is required to leave.", "No tenant must leave.", "need not"),
    ("You must not sign.", "You do not have to sign.", "need not"),
    ("Open /srv/data/previous first.", "Open /srv/data/old first.", "/srv/data/previous"),
    ("Pass --terminate to it.", "Pass --end to it.", "--terminate"),
    ("See [this](notes/initial.md).", "See [this](notes/first.md).", "notes/initial.md"),
    ("Bring a passport or licence.", "Bring a passport and licence.", "swaps"),
]
ONLY_WHEN_STRONG = [
    ("The bridge, built in 1990, is long.", "The bridge is long.", "drops the quantity"),
    ("The shop, which does not open late, is small.", "The shop is small.", "drops a negation"),
    ("Do not exceed the stated dose.", "Do not take the stated dose.", "drops a limit"),
    ("We will call unless you object.", "We will call.", '"unless"'),
    ("Take it only if it hurts.", "Take it if it hurts.", '"only if"'),
    ("Tell us prior to any work.", "Tell us.", '"before"'),
    ("Residents are required to pay.", "Residents are needed to pay.", 'drops "must"'),
    ("It may cause pain.", "It causes pain.", 'drops "may"'),
    ("It causes pain, fever, and rashes.", "It causes pain and rashes.", 'list item "fever"'),
    ("It causes nausea or dizziness.", "It causes nausea.", 'list item "dizziness"'),
    ("It stars Ann Lee, Bo Diaz and Cy Ray.", "It stars Bo Diaz and Cy Ray.", "list item"),
    ("We sell red wine and white wine.", "We sell red wine.", "list item"),
    ("It borders the Minch, the Little Minch and the sea.", "It borders the Little Minch and the sea.", "list item"),
    ("The hall, which is old, has a stage and a large oak floor.", "The hall has a stage. It is old.", "list item"),
]
ALWAYS = [
    ("Approximately 1,200 people attended.", "About 1200 people came."),
    ("Prices rose by five per cent.", "Prices went up by 5%."),
    ("Physicians recommend rest.", "Doctors advise rest."),
    ("You are required to pay.", "You must pay."),
    ("You are ineligible.", "You are not eligible."),
    ("We are unable to assist.", "We can't help."),
    ("You can stay provided that you pay.", "You can stay if you pay."),
    ("It causes nausea, fatigue and rashes.", "It causes sickness, tiredness and rashes."),
    ("In 1990, Ann Lee founded the firm and subsequently sold it.", "Ann Lee started the firm in 1990. She sold it."),
    ("It is not only large but also old.", "It is large and old."),
    ("The firm declined to comment.", "The firm would not comment."),
    ("The service is unavailable today.", "You cannot use the service today."),
    ("Had we known, we would have called.", "If we had known, we would have called."),
    ("Entry is restricted to members.", "Entry is only for members."),
    ("The balance is payable on completion.", "The rest must be paid at the end."),
    ("It is a fine not exceeding £1,000.", "It is a fine of up to £1,000."),
    ("I have amended the draft and highlighted the gaps.", "I have changed the draft. I have marked the gaps."),
    ("Do not exceed the stated dose.", "Do not take more than the stated dose."),
    ("The rent is £900 per annum.", "The rent is £900 a year."),
    ("Staff are not obliged to reply.", "Staff do not have to reply."),
    ("Where a form is late, we charge £5.", "If a form is late, we charge £5."),
    ("He left in May.", "In May, he left."),
]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("source", "candidate", "reason"), NEVER)
def test_no_level_allows_these(source, candidate, reason, level):
    assert reason in "; ".join(violations(source, candidate, level))


@pytest.mark.parametrize(("source", "candidate", "reason"), ONLY_WHEN_STRONG)
def test_only_strong_may_drop_these(source, candidate, reason):
    assert reason in "; ".join(violations(source, candidate, "light"))
    assert reason in "; ".join(violations(source, candidate, "medium"))
    assert violations(source, candidate, "strong") == []


@pytest.mark.parametrize(("source", "candidate"), ALWAYS)
def test_good_rewrites_pass(source, candidate):
    assert violations(source, candidate, "light") == []


def test_a_sentence_never_violates_itself(data):
    for source in (data / "asset" / "asset.valid.orig").read_text(encoding="utf-8").splitlines():
        assert violations(source, source, "light") == [], source


def test_kept_terms_need_no_guards():
    candidates = [
        Candidate("Pay the tax.", -1),
        Candidate("Pay the Stamp  Duty.", -2),
        Candidate("Pay stamp dutys.", 0),
    ]
    assert (
        Reranker("model=1", keep=["stamp duty", "absent"]).rerank("Remit the stamp duty.", candidates).text
        == "Pay the Stamp Duty."
    )


def test_guards_and_entailment_on_another_systems_list(write, rerank_cli):
    texts = ["The firm bought 13 ships.", "The firm sold 12 ships.", "The firm bought 12 ships."]
    lines = [f"{source} ||| {text} ||| f ||| {-rank}" for source in (0, 1) for rank, text in enumerate(texts)]
    sources = ["The company purchased 12 ships.", "The company purchased 7 ships."]
    options = [write("nbest", lines), "--source", write("source", sources), "--weights", "model=1"]
    assert rerank_cli("run", *options).lines == [texts[0]] * 2
    first, second = map(json.loads, rerank_cli("run", *options, "--guards", "medium", "--explain").lines)
    assert (first["text"], second["text"]) == (texts[2], sources[1])
    reasons = {candidate["text"]: candidate.get("rejected") for candidate in first["candidates"]}
    assert "does not follow from the source" in reasons[texts[1]]
    assert 'changes or invents the quantity "13"' in reasons[texts[0]]


def test_once_is_a_quantity_only_when_it_counts():
    assert violations("Come at least once a month.", "Come once a month.", "medium")
    assert violations("Take it once a day.", "Take it.", "medium")
    assert not violations("It was once a farm.", "It was a farm.", "medium")
