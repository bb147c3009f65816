import json

from editing_support import run, word_file
from plainly import verify
from support import page_data

ORIGINAL = [
    "The library, which was constructed in 1931, will be closed for repairs until March.",
    "Borrowers may return books at the town hall.",
    "They may also return them by post.",
    "Overdue items incur a charge of 20 pence a day.",
    "Dogs are not permitted in the garden.",
]
REWRITE = [
    "Late items cost 50 pence a day.",
    "The library was built in 1931.",
    "It will be closed for repairs until March.",
    "Borrowers can return books at the town hall or by post.",
]


def test_splits_merges_and_moves_are_aligned_across_formats(write, plainly_cli):
    original = write("a.docx", word_file("".join(f"<w:p>{run(sentence)}</w:p>" for sentence in ORIGINAL)))
    rewrite = write("b.html", [f"<p>{sentence}" for sentence in REWRITE])
    pairs = list(map(json.loads, plainly_cli("verify", original, rewrite, "--format", "json", status=1).lines))
    assert [(pair["original_line"], pair["rewrite_line"]) for pair in pairs] == [(1, 2), (2, 4), (4, 1), (5, None)]
    assert [bool(pair["changed"]) for pair in pairs] == [False, False, True, False]
    assert "20" in pairs[2]["changed"][0]
    assert [bool(pair["omitted"]) for pair in pairs] == [False, False, False, True]


def test_a_faithful_paraphrase_passes_and_an_omission_is_not_a_change(write, plainly_cli):
    source = "Tenants are required to notify the landlord of any leak, and to switch off the water supply."
    rewrites = [
        "If there is a leak, tenants must tell the landlord and turn off the water.",
        "Tenants must report any leak.",
    ]
    files = write("a", [source] * 2), write("b", rewrites)
    result = plainly_cli("verify", *files, "--lines")
    assert rewrites[0] not in result.out
    assert "omitted: leaves out" in result.out
    assert "water supply" in result.lines[-2]
    assert len(page_data(plainly_cli("verify", *files, "--lines", "--format", "html").out)) == 2


def test_from_python_the_words_concerned_are_named():
    (pair,) = verify(
        "The company purchased the land from the council.", "The company leased the land from the council."
    )
    assert pair.risk > 0.5
    assert pair.changed == ('"purchased" became "leased"',)
    invented = verify("The shop is shut.", "The shop is shut. Vitamins cure most cancers.")
    assert [bool(pair.changed) for pair in invented][-1]
    assert verify("", "") == []
