"""Judging rewrites, with the bundled models."""

import sys

import pytest
import torch

from plainly.neural.critic import Critic
from plainly.neural.engine import Judge
from plainly.neural.generator import Generator
from plainly_core.storage import BUNDLED_MODELS
from rerank import Candidate
from support import ROOT, shell

SOURCE = "Owners must ensure that their dogs are kept under control."
SOUND = "Owners must make sure that their dogs are kept under control."
BROKEN = "Owners must ensure that their dogs under control."
RECIPE = ROOT / "recipes" / "adapter"


def test_risks_tell_slips_from_sound_rewrites_whatever_else_is_in_the_batch():
    critic, other_sense = Critic.load(), "Owners must ensure that their dogs are kept under water."
    broken, source, sound, wrong = critic.risks(SOURCE, [BROKEN, SOURCE, SOUND, other_sense])
    assert source == 0 < sound < 0.2 < 0.5 < min(broken, wrong)
    assert critic.risks(SOURCE, [BROKEN]) == pytest.approx([broken], abs=1e-4)
    assert critic.risks(SOURCE, [SOURCE]) == [0]


def test_the_likeliest_rewrite_loses_if_it_is_risky():
    pool = [Candidate(BROKEN, -0.1), Candidate(SOUND, -0.2), Candidate(SOURCE, -0.3)]
    ranking = Judge("medium", Generator(BUNDLED_MODELS)).choose(SOURCE, pool, finalists=3)
    assert ranking.text == SOUND
    assert (ranking.candidates[-1].text, ranking.candidates[-1].rejected) == (
        BROKEN,
        ("may be ungrammatical or change the meaning",),
    )
    assert ranking.candidates[0].scores["risk"] < 0.2


def test_a_stored_critic_judges_as_it_did_in_training(tmp_path):
    torch.manual_seed(0)
    critic, pairs = Critic(rank=2), [(SOURCE, SOUND), (SOURCE, BROKEN)]
    with torch.no_grad():
        for tensor in critic.tensors.values():
            tensor.normal_(std=0.05)
        critic.save(tmp_path / "critic")
        torch.testing.assert_close(Critic.load(tmp_path / "critic")(pairs), critic(pairs), atol=0.005, rtol=0)


def test_the_recipe_trains_a_critic(write, tmp_path):
    rows = [
        f"{part}\t{label}\t{SOURCE}\t{text}"
        for part in ("train", "held out")
        for label, text in (("simpler", SOUND), ("wrong", BROKEN))
    ]
    labels = write("labels.tsv", ["part\tlabel\tsource\trewrite", *rows])
    assert "AUC 1.000" in shell(sys.executable, RECIPE / "train_critic.py", labels, tmp_path / "critic").stdout
