"""The plugin through fairseq's own commands, on a corpus where "big" and "enormous" are equally frequent."""

import math
import re
import sys
from itertools import pairwise, product
from statistics import fmean

import pytest

from rerank import read_nbest
from support import ROOT, needs, shell, torchrun

pytestmark = needs("fairseq")

PLUGIN = ["--user-dir", ROOT / "fairseq_plugins", "--task", "simplification"]
SIZES = [f"--{side}-{size}=24" for side in ("encoder", "decoder") for size in ("embed-dim", "hidden-size")]
TRAIN = [
    "--arch",
    "lstm_kriz2019",
    *SIZES,
    "--encoder-layers=1",
    "--decoder-layers=1",
    "--dropout=0",
    "--num-workers=0",
]
TRAIN += ["--optimizer=adam", "--lr=0.02", "--batch-size=64", "--log-format=simple", "--log-interval=1"]
TRAIN += ["--save-interval=1000", "--validate-interval=1000", "--no-epoch-checkpoints"]
NOUNS = ["dog", "ship"]
SOURCES = [f"{who} saw a large {noun}" for who, noun in product(["we", "PERSON@1"], NOUNS)] + ["a large dog"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("fairseq")
    pairs = [(source, source.replace("large", word)) for source in SOURCES for word in ("big", "enormous")]
    for side, name in enumerate(["src", "tgt"]):
        (work / f"train.{name}").write_text("".join(pair[side] + "\n" for pair in pairs))
        (work / f"test.{name}").write_text("".join(pair[side] + "\n" for pair in pairs[::2]))
    (work / "weights").write_text("big\t0\nenormous\t4\n")
    prefixes = ["--trainpref", work / "train", "--validpref", work / "train", "--testpref", work / "test"]
    shell("fairseq-preprocess", "-s", "src", "-t", "tgt", *prefixes, "--destdir", work / "bin")
    return work


def train(work, name, *options, updates=200, status=0):
    saving = ["--save-dir", work / name, "--max-update", updates]
    return shell("fairseq-train", work / "bin", *PLUGIN, *TRAIN, *saving, *options, status=status)


def weighted(work, *options):
    return ["--criterion", "complexity_weighted_cross_entropy", "--complexity-weights", work / "weights", *options]


def parse(work, output):
    (work / "output").write_text(output)
    return [[(c.text, c.score) for c in record.candidates] for record in read_nbest(work / "output")]


def generate(work, model, *options, beam=5, plugin=PLUGIN, data="bin"):
    search = ["--path", model, "--beam", beam, "--nbest", beam, "--max-len-b=9", "--num-workers=0"]
    return parse(work, shell("fairseq-generate", work / data, *plugin, *search, *options).stdout)


def assert_same(found, expected, tolerance=1e-4):
    assert [[text for text, _ in row] for row in found] == [[text for text, _ in row] for row in expected]
    assert [s for row in found for _, s in row] == pytest.approx([s for row in expected for _, s in row], abs=tolerance)


@pytest.fixture(scope="module")
def model(work):
    train(work, "token", *weighted(work, "--complexity-alpha", 2))
    return work / "token" / "checkpoint_last.pt"


@pytest.fixture(scope="module")
def diverse(work, model):
    return generate(work, model, "--sibling-penalty", 3)


def easy_share(work, model):
    """P("big") among the two synonyms, averaged over the sources."""
    rows = generate(work, model, "--score-reference", "--gen-subset=train")
    # Scores are means over the words and the end of the sentence.
    chances = [math.exp(score * (len(text.split()) + 1)) for ((text, score),) in rows]
    return fmean(easy / (easy + hard) for easy, hard in zip(chances[::2], chances[1::2], strict=True))


def test_the_weighted_model_prefers_the_easy_synonym(work, model):
    # The two weigh 25 and 1.
    assert easy_share(work, model) == pytest.approx(25 / 26, abs=0.05)


def test_printing_alignments_changes_nothing(work, model, diverse):
    assert_same(generate(work, model, "--sibling-penalty", 3, "--print-alignment"), diverse)


def test_algorithm_2_as_written_prefers_the_hard_one(work):
    train(work, "paper", *weighted(work, "--complexity-mode", "paper"))
    assert easy_share(work, work / "paper" / "checkpoint_last.pt") == pytest.approx(1 / 26, abs=0.05)


def test_alpha_zero_equals_cross_entropy_also_when_resumed(work):
    def losses(result):
        return re.findall(r"train_inner.* loss=([\d.]+)", result.stdout + result.stderr)

    stock = losses(train(work, "stock", "--criterion", "cross_entropy", updates=12))
    options = weighted(work, "--complexity-alpha", 0)
    ours = losses(train(work, "zero", *options, updates=6)) + losses(train(work, "zero", *options, updates=12))
    assert len(stock) == 12
    assert ours == stock


TWO_PROCESSES = """
import torch
from fairseq.trainer import Trainer
from fairseq_cli.train import cli_main

train_step = Trainer.train_step

def checked(trainer, *arguments, **options):
    logs = train_step(trainer, *arguments, **options)
    own = torch.cat([tensor.detach().flatten() for tensor in trainer.model.parameters()])
    both = [torch.empty_like(own), torch.empty_like(own)]
    torch.distributed.all_gather(both, own)
    assert torch.equal(*both)
    print(f"agreed after update {trainer.get_num_updates()};", flush=True)
    return logs

Trainer.train_step = checked
cli_main()
"""


def test_two_processes_agree_and_resume(work):
    (work / "train.py").write_text(TWO_PROCESSES)
    command = [work / "train.py", work / "bin", *PLUGIN, *TRAIN, *weighted(work), "--save-dir", work / "two"]
    command += ["--cpu", "--distributed-backend=gloo", "--ddp-backend=legacy_ddp", "--batch-size=2"]
    command += ["--load-checkpoint-on-all-dp-ranks"]
    for updates, expected in ((2, "1122"), (4, "3344")):
        output = torchrun(*command, "--max-update", updates).stdout
        assert sorted(re.findall(r"agreed after update (\d)", output)) == list(expected)


def test_a_bad_weights_file_is_one_plain_message(work):
    (work / "bad").write_text("big\t0\nenormous\t9\n")
    result = train(work, "bad-run", *weighted(work, "--complexity-weights", work / "bad"), status=2)
    assert "bad, line 2: complexity runs from 0" in result.stderr
    assert "Traceback" not in result.stderr


def test_pretrained_embeddings_are_loaded_and_then_not_needed(work):
    import torch

    import fairseq_plugins  # noqa: F401 (lets torch load the checkpoint)

    (work / "glove").write_text("dog" + " 0.5" * 24 + "\ncat" + " 0.25" * 24 + "\n")
    train(work, "glove-run", "--pretrained-embeddings", work / "glove", "--encoder-freeze-embed", updates=1)
    (work / "glove").unlink()
    checkpoint = work / "glove-run" / "checkpoint_last.pt"
    rows = torch.load(checkpoint)["model"]["encoder.embed_tokens.weight"].tolist()
    assert [0.5] * 24 in rows
    assert len(generate(work, checkpoint)) == len(SOURCES)


def test_no_penalty_equals_plain_beam_search(work, model, diverse):
    stock = generate(work, model, plugin=[*PLUGIN[:3], "translation"])
    ours = generate(work, model, "--sibling-penalty", 0)
    # Only these sources hold the placeholder, so only for them may our task use the whole vocabulary.
    assert_same(ours[2:4], stock[2:4])
    assert diverse != ours


def test_printed_scores_are_true_log_probabilities(work, model, diverse):
    pairs = [(source, text, score) for source, row in zip(SOURCES, diverse, strict=True) for text, score in row]
    for side, name in enumerate(["src", "tgt"]):
        (work / f"scored.{name}").write_text("".join(pair[side] + "\n" for pair in pairs))
    dictionaries = ["--srcdict", work / "bin" / "dict.src.txt", "--tgtdict", work / "bin" / "dict.tgt.txt"]
    shell(
        "fairseq-preprocess",
        "-s",
        "src",
        "-t",
        "tgt",
        "--testpref",
        work / "scored",
        *dictionaries,
        "--destdir",
        work / "scored",
    )
    scored = generate(work, model, "--score-reference", data="scored")
    assert_same(scored, [[(text, score)] for _, text, score in pairs], tolerance=1e-3 * math.log(2))


def test_accumulating_equals_fairseqs_diversity_rate(work, model):
    ours = generate(work, model, "--sibling-penalty", 0.7, "--sibling-accumulate")
    assert_same(ours, generate(work, model, "--diversity-rate", 0.7))


def test_a_vocabulary_smaller_than_the_beam_and_no_foreign_placeholder(work, model):
    rows = generate(work, model, "--sibling-penalty", 1, beam=100)
    for source, row in zip(SOURCES, rows, strict=True):
        assert len(row) >= 8
        assert all(score is not None for _, score in row)
        assert row[0][0] == source.replace("large", "big")
        assert any("PERSON@1" in text for text, _ in row) == ("PERSON@1" in source)


def test_interactive_on_single_sentences_with_an_ensemble_equals_a_batch(work, model, diverse):
    options = ["--path", f"{model}:{model}", "--beam=5", "--nbest=5", "--max-len-b=9", "--sibling-penalty=3"]
    # From another folder, with the directory that an installed package reports.
    user_dir = shell(sys.executable, "-m", "fairseq_plugins", cwd=work).stdout.strip()
    command = ["fairseq-interactive", work / "bin", "--user-dir", user_dir, *PLUGIN[2:], *options]
    assert_same(parse(work, shell(*command, input="\n".join(SOURCES), cwd=work).stdout), diverse)


def test_length_limits_and_ngram_blocking(work, model):
    rows = generate(work, model, "--sibling-penalty=1", "--min-len=7", "--max-len-b=8", "--no-repeat-ngram-size=2")
    for words in (text.split() for row in rows for text, _ in row):
        assert 7 <= len(words) <= 8
        assert len(set(pairwise(words))) == len(words) - 1


def test_two_search_strategies_are_refused(work, model):
    options = ["--path", model, "--sibling-penalty=1", "--sampling", "--beam=1"]
    assert "cannot be combined" in shell("fairseq-generate", work / "bin", *PLUGIN, *options, status=2).stderr
