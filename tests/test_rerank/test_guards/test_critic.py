"""Judging edits, with the bundled critic."""

import json
import sys

import pytest
import torch

from plainly_core.english.changes import find_changes
from plainly_core.running.hub import load_pretrained
from rerank import Reranker
from rerank.guards.critic import EditCritic, load_critic
from rerank.guards.entailment import DEFAULT_MODEL
from rerank.guards.readings import KEPT, NEW, OLD, read, share_out
from support import ROOT, STORED, shell

SOURCE = "Owners must ensure that their dogs are kept under control."
SOUND = find_changes(SOURCE, "Owners must make sure that their dogs are kept under control.")
BROKEN = find_changes(SOURCE, "Owners must ensure that their dogs under control.")
OTHER_SENSE = find_changes(SOURCE, "Owners must ensure that their dogs are kept under water.")


@pytest.fixture(scope="module")
def small():
    return EditCritic(DEFAULT_MODEL)


def test_slips_are_told_from_sound_edits():
    critic = load_critic()
    (sound,), (broken,), (other_sense,) = (critic.each(SOURCE, [edit]) for edit in (SOUND, BROKEN, OTHER_SENSE))
    assert sound.wrong < 0.1 < 0.5 < min(broken.wrong, other_sense.wrong)
    assert sound.simpler > 0.5


def test_our_layers_compute_what_transformers_does(small):
    tokenizer, model = load_pretrained(DEFAULT_MODEL, "AutoModelForSequenceClassification")
    small.tensors["kinds"] = torch.zeros(3, model.config.hidden_size)
    with torch.no_grad():
        expected = model.deberta(**tokenizer(SOURCE, return_tensors="pt"), output_hidden_states=True).hidden_states[10]
        longer = read(small.tokenizer, SOURCE * 2, [])
        found = small._states([read(small.tokenizer, SOURCE, []), longer])[:1, : expected.shape[1]]
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_a_reading_holds_both_sentences_each_in_its_own_order(small):
    text = "Owners must make sure that their dogs under control. Really."
    reading = read(small.tokenizer, SOURCE, [(change,) for change in find_changes(SOURCE, text)])
    for sentence, kind, place in ((SOURCE, OLD, "old_place"), (text, NEW, "new_place")):
        own = [token for token in reading.tokens if token.kind in (KEPT, kind)]
        assert [token.id for token in own] == small.tokenizer.encode(sentence).ids
        assert [getattr(token, place) for token in own] == list(range(-1, len(own) - 1))


def test_edits_that_keep_clear_of_each_other_share_a_pass():
    assert share_out(SOURCE, [SOUND, SOUND, BROKEN]) == [[0, 2], [1]]


def test_a_critic_of_version_1_judges_as_it_did():
    critic = load_critic(STORED / "critic-1.safetensors")
    assert critic.each(SOURCE, [SOUND])[0].wrong == pytest.approx(0.5368034839630127, abs=1e-4)


def test_the_recipe_trains_a_critic_that_loads(write, tmp_path):
    row = json.dumps({"source": SOURCE, "edits": [["s", *SOUND], ["w", *BROKEN]]})
    labels, path = write("labels.jsonl", [row]), tmp_path / "critic"
    options = ["--train", labels, "--valid", labels, "--backbone", DEFAULT_MODEL, "--epochs", 12]
    result = shell(sys.executable, ROOT / "recipes" / "adapter" / "train_critic.py", tmp_path, path, *options)
    assert "wrong 1.000" in result.stdout
    sound, broken = load_critic(path).each(SOURCE, [SOUND, BROKEN])
    assert sound.wrong < 0.5 < broken.wrong


@pytest.fixture(scope="module")
def reranker():
    return Reranker("change=1", clusters=0, guards="medium")


@pytest.mark.parametrize(
    ("source", "wrong", "sound"),
    [
        (
            "It is not the case that the bridge is unsafe and that the engineers concealed the cracks.",
            "It is not the case that the bridge is unsafe. The engineers concealed the cracks.",
            "It is not the case that the bridge is unsafe and that the engineers hid the cracks.",
        ),
        (
            "Only a pharmacist may alter the label.",
            "A pharmacist may only alter the label.",
            "Only a pharmacist may change the label.",
        ),
        (
            "The match was cancelled because the fans departed.",
            "The fans departed because the match was cancelled.",
            "The match was cancelled because the fans left.",
        ),
    ],
)
def test_the_rerankers_guards_catch_what_no_rule_does(reranker, source, wrong, sound):
    assert reranker.rerank(source, [wrong]).text == source
    assert reranker.rerank(source, [sound]).text == sound
