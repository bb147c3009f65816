"""Running text through `plainly simplify`, with the bundled models."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from plainly import PlainlyError, Simplifier
from plainly_core.english.sentences import split_sentences
from support import needs, page_data, shell

HARD = "The fee is £45, and it must be paid prior to the start of the year in order to obtain additional parking."
DOCUMENT = f"""# {HARD}

Thank you. Additional information, which is updated
frequently, is available at https://example.org/a_b today.

- {HARD}

```
{HARD}
```
"""


@pytest.fixture(scope="module", params=["neural", pytest.param("tree", marks=needs("en_core_web_sm", "lemminflect"))])
def simplifier(request):
    return Simplifier(nbest=3, engine=request.param, level="strong" if request.param == "tree" else "medium")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_structure_survives_and_offsets_are_true(simplifier, end):
    source = DOCUMENT.replace("\n", end)
    result = simplifier.simplify(source)
    assert result.text.startswith(f"# {HARD}{end}{end}Thank you. ")
    assert "Additional" not in result.text
    assert result.text.endswith(f"```{end}{HARD}{end}```{end}")
    assert f"{end}- The " in result.text
    assert "https://example.org/a_b" in result.text
    assert [" ".join(source[s.start : s.end].split()) for s in result.sentences] == [s.source for s in result.sentences]
    easy, _, item = result.sentences
    assert (easy.reason, easy.edits) == ("already easy", ())
    assert item.grade_after < item.grade_before
    assert 1 <= len(item.alternatives) <= 2


def test_curly_quotes_and_emoji_survive(simplifier):
    text = simplifier.simplify(HARD.replace("fee", "tenant’s 🎉 fee")).text
    assert "tenant’s" in text
    assert "🎉" in text
    assert "prior to" not in text


def test_the_default_splits_a_sentence_and_keeps_its_facts():
    source = HARD
    (sentence,) = Simplifier(nbest=3).simplify(source).sentences
    assert len(split_sentences(sentence.text)) > 1
    assert sentence.grade_after < sentence.grade_before
    for version in (sentence, *sentence.alternatives):
        assert all(fact in version.text for fact in ("£45", "must be paid", "parking"))
    assert sentence.rejected
    assert all(candidate.rejected for candidate in sentence.rejected)


def test_asking_for_alternatives_does_not_change_the_choice():
    source = "The building, which was constructed in 1974, requires extensive repairs."
    assert Simplifier(nbest=3).simplify(source).text == Simplifier().simplify(source).text


TRAPS = [
    ("The interview will be conducted virtually.", "almost"),
    ("The school provided that equipment in June.", " if "),
    ("The balance due to the supplier will be settled next week.", "because"),
    ("The surveyor examined the retaining wall.", "keeping"),
    ("The maximum permitted load is 3 tonnes.", "best"),
    ("The painting was subsequently acquired by an anonymous purchaser.", "seller"),
]


@pytest.mark.parametrize("level", ["light", "medium", "strong"])
def test_every_level_edits_real_prose_and_avoids_wrong_senses(level):
    simplifier = Simplifier(level=level)
    for source, slip in TRAPS:
        assert slip not in simplifier.simplify(source).text
    text = (
        'Residents must obtain a permit prior to the event if they say, "I was unable to obtain additional assistance."'
    )
    found = simplifier.simplify(text).text
    assert "before the event" in found
    assert found.endswith(text[text.index('"') :])


def test_it_is_the_critic_that_stops_the_word_list():
    (sentence,) = Simplifier().simplify(TRAPS[0][0]).sentences
    (slip,) = (candidate for candidate in sentence.rejected if candidate.text.endswith("conducted almost."))
    assert slip.rejected == ("may be ungrammatical or change the meaning",)


def test_threads_that_share_a_simplifier_get_what_one_does():
    texts = [HARD, *(source for source, _ in TRAPS)] * 2
    simplifier = Simplifier()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(simplifier.simplify, texts))
    assert together == list(map(simplifier.simplify, texts))


def test_a_target_grade_gets_only_the_edits_that_it_needs():
    (everything,) = Simplifier().simplify(HARD).sentences
    (enough,) = Simplifier(grade=everything.grade_before - 0.5).simplify(HARD).sentences
    (unreached,) = Simplifier(grade=0).simplify(HARD).sentences
    assert (len(enough.edits), enough.hard) == (1, False)
    assert len(everything.edits) > 1
    assert (unreached.text, unreached.hard) == (everything.text, True)
    assert Simplifier(grade=everything.grade_before).simplify(HARD).text == HARD


def test_keep_and_glossary():
    simplifier = Simplifier(level="strong", keep=["prior to"], glossary={"fee": "charge", "additional": "additional"})
    text = simplifier.simplify(HARD).text
    assert all(words in text for words in ("prior to", "The charge", "additional", "get"))


@pytest.mark.parametrize("options", [[], ["--format", "jsonl"], ["--nbest", 3]])
def test_lines_stay_aligned(write, plainly_cli, options):
    source = write("in", f"{HARD} {HARD}\n\n日本語の文です。\n# Hello\u2028there")
    lines = plainly_cli("simplify", "--lines", "-i", source, *options).lines
    if "jsonl" in options:
        lines = [json.loads(line)["text"] for line in lines]
    assert lines[1:] == ["", "日本語の文です。", "# Hello\u2028there"]
    assert "prior to" not in lines[0]
    assert ("\t" in lines[0]) == ("--nbest" in options)


def test_the_output_may_be_the_input(write, plainly_cli):
    path = write("in", ["Thank you.", "", HARD])
    plainly_cli("simplify", "-i", path, "-o", path)
    assert path.read_text().startswith("Thank you.\n\nThe ")
    assert "prior to" not in path.read_text()


def test_a_pipe():
    assert shell("plainly", "simplify", input="Thank you.\n").stdout == "Thank you.\n"


def test_users_text_stays_text_in_html(plainly_cli):
    text = f"Type </script><img src=x onerror=alert(1)> now. {HARD}"
    page = plainly_cli("simplify", text, "--format", "html").out
    assert "<img" not in page
    assert "http" not in page.replace("http-equiv", "")
    assert page_data(page)["source"] == text + "\n"


@pytest.mark.parametrize(
    "options",
    [
        {"level": "hard"},
        {"engine": "magic"},
        {"engine": "llm"},
        {"grade": "8"},
        {"keep": None},
        {"glossary": 3},
        {"nbest": 0},
        {"glossary": {"a": ""}},
        {"keep": [1]},
    ],
)
def test_bad_arguments(options):
    with pytest.raises(PlainlyError):
        Simplifier(**options)


def test_text_must_be_a_string():
    with pytest.raises(PlainlyError, match="must be a string"):
        Simplifier().simplify(None)


def test_the_default_is_the_same_without_spacy_and_needs_no_transformers(plainly_cli):
    hide = "import sys; sys.modules['spacy'] = sys.modules['transformers'] = None"
    program = f"{hide}; from plainly.commands import main; main(sys.argv[1:])"
    assert (
        shell(sys.executable, "-c", program, "simplify", HARD).stdout
        == plainly_cli("simplify", HARD).out
        != HARD + "\n"
    )
