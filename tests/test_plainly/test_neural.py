"""Training and decoding, on a tiny BART with random weights and the real tokenizer."""

from dataclasses import replace

import pytest
import torch
import transformers

from plainly import PlainlyError
from plainly.engine import ADAPTER_FILE
from plainly.neural import training
from plainly.neural.adapter import Adapter, load_backbone
from plainly.neural.bans import Bans
from plainly.neural.batches import collate, make_examples
from plainly.neural.blemishes import blemishes
from plainly.neural.controls import Controls, features, measure
from plainly.neural.decoder import Decoder
from plainly.neural.pairs import most_instructive
from plainly.neural.recombining import recombine
from plainly.neural.search import search
from plainly_core.corpora.pairs import Pair, read_line_aligned
from rerank import Candidate
from support import SAMPLE, torchrun

PAIRS = read_line_aligned(SAMPLE / "valid.complex", SAMPLE / "valid.simple")


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    text = (SAMPLE / "train.complex").read_text().splitlines() + (SAMPLE / "train.simple").read_text().splitlines()
    tokenizer = transformers.AutoTokenizer.from_pretrained("facebook/bart-base").train_new_from_iterator(text, 500)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {
        f"{side}_{name}": n
        for side in ("encoder", "decoder")
        for name, n in [("layers", 2), ("attention_heads", 2), ("ffn_dim", 32)]
    }
    ids = {f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("bos", "eos", "pad")}
    config = transformers.BartConfig(vocab_size=len(tokenizer), d_model=16, init_std=0.3, **sizes, **ids)
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def parts(backbone):
    tokenizer, model = load_backbone(backbone)
    torch.manual_seed(0)
    adapter = Adapter.create(backbone, model, rank=2).requires_grad_(False)
    for tensor in adapter.parameters():
        tensor.normal_(std=0.2)
    return tokenizer, model, adapter


def test_controls_are_measured():
    found = measure("The committee purchased a residence, which was old.", "The group bought a house. It was old.")
    assert (found.length, found.rewriting, found.splits) == (37 / 51, 4 / 8, 1)
    assert found.difficulty < 0.7


def test_easy_words_weigh_more_and_alpha_zero_is_flat(parts):
    pair = [Pair("x", "The big magnificent house.")]
    (weighted,), (flat,) = (make_examples(pair, parts[0], alpha) for alpha in (2, 0))
    weights = dict(zip(parts[0].convert_ids_to_tokens(weighted.target), weighted.weights.tolist(), strict=True))
    assert weights["Ġbig"] > weights["The"] == weights["</s>"] == 1 > weights["Ġmagnificent"]
    assert flat.weights.tolist() == [1] * len(flat.target)


def test_our_decoder_with_merged_weights_scores_as_training_does(parts, backbone):
    tokenizer, model, adapter = parts
    (example,) = make_examples(PAIRS[:1], tokenizer, 0)
    adapter.attach(model)
    batch = collate([example], tokenizer.pad_token_id, "cpu")
    expected = training.losses(model, adapter, batch, training.shortlist([example], len(tokenizer)))[1].item()
    merged = load_backbone(backbone)[1]
    adapter.merge_into(merged)
    decoder = Decoder(merged, int8=False)
    state = decoder.begin(example.source.tolist(), [], adapter.embed_controls(example.controls[None]), 50)
    tokens = [decoder.start, *example.target.tolist()]
    found = -sum(decoder.step(state, torch.tensor([tokens[at]]))[0, tokens[at + 1]] for at in range(len(tokens) - 1))
    assert found.item() == pytest.approx(expected, rel=1e-4)
    at_once = decoder.score(example.source.tolist(), tokens[1:-1], adapter.embed_controls(example.controls[None]))
    assert -at_once.sum().item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("beam", "penalty"), [(1, 0.0), (3, 0.0), (3, 1.0)])
def test_groups_search_as_if_alone_with_true_scores_and_bans(parts, beam, penalty):
    _, model, adapter = parts
    model.final_logits_bias[0, model.config.eos_token_id] = 3.2  # so that sentences end, at different steps
    decoder, source = Decoder(model, int8=False), [0, 300, 310, 320, 2]
    controls = adapter.embed_controls(
        torch.from_numpy(features([Controls(n / 4, n / 9, 1, n % 2) for n in range(2, 7)]))
    )
    banned = [list(range(10, 10 + 100 * group)) for group in range(5)]

    def run(rows, bans):
        state = decoder.begin(source, [], rows.repeat_interleave(beam, dim=0), 30)
        return search(decoder, state, bans, beam=beam, penalty=penalty)

    together = run(controls, banned)
    assert len({len(hypothesis.tokens) for group in together for hypothesis in group}) > 1
    for number, group in enumerate(together):
        (alone,) = run(controls[[number]], [banned[number]])
        assert [hypothesis.tokens for hypothesis in group] == [hypothesis.tokens for hypothesis in alone]
        for hypothesis in group:
            assert not set(hypothesis.tokens) & set(banned[number])
            state = decoder.begin(source, [], controls[[number]], 30)
            steps = list(zip((decoder.start, *hypothesis.tokens), (*hypothesis.tokens, decoder.end), strict=True))
            total = sum(decoder.step(state, torch.tensor([read]))[0, written].item() for read, written in steps)
            assert hypothesis.score == pytest.approx(total / len(steps), abs=1e-4)


def test_an_interrupted_run_resumes_to_the_same_adapter(backbone, tmp_path, monkeypatch):
    settings = training.Settings(backbone, alpha=2, rank=2, epochs=2, batch_size=4, learning_rate=0.01, seed=1)

    def interrupt(batches, description):
        yield from batches[: 2 if "epoch 2" in description else None]
        if "epoch 2" in description:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "_SECONDS_BETWEEN_SAVES", 0)
    training.train_adapter(PAIRS, PAIRS, tmp_path / "whole", settings)
    with pytest.raises(KeyboardInterrupt):
        training.train_adapter(PAIRS, PAIRS, tmp_path / "broken", settings, track=interrupt)
    assert (tmp_path / "broken" / ADAPTER_FILE).read_bytes() != (tmp_path / "whole" / ADAPTER_FILE).read_bytes()
    training.train_adapter(PAIRS, PAIRS, tmp_path / "broken", settings)
    assert (tmp_path / "broken" / ADAPTER_FILE).read_bytes() == (tmp_path / "whole" / ADAPTER_FILE).read_bytes()
    with pytest.raises(PlainlyError, match="other pairs or settings"):
        training.train_adapter(PAIRS, PAIRS, tmp_path / "broken", replace(settings, alpha=1))


TWO_PROCESSES = """
import sys, torch
from plainly.commands import main
from plainly.neural import training

update, training._SECONDS_BETWEEN_SAVES = training._Run.update, 0

def checked(run, examples, steps):
    if run.step == int(sys.argv[1]):
        raise KeyboardInterrupt
    update(run, examples, steps)
    first, second = run.group.gather(run.adapter.state_dict())
    assert all(torch.equal(first[name], second[name]) for name in first)

training._Run.update = checked
main(sys.argv[2:])
"""


def test_two_processes_agree_resume_and_equal_one(backbone, plainly_cli, write, tmp_path):
    files = [SAMPLE / "valid.complex", SAMPLE / "valid.simple"]
    # The last batch has one pair, so one process has no share of it.
    command = ["train", "neural", "--train", *files, "--valid", *files, "--filter", "none", "--batch-size", 5]
    command += ["--backbone", backbone, "--rank", 2, "--epochs", 1, "-o"]
    script = write("train.py", TWO_PROCESSES)
    torchrun(script, 2, *command, tmp_path / "two")
    assert not (tmp_path / "two" / ADAPTER_FILE).exists()
    assert "resuming after step 2" in torchrun(script, -1, *command, tmp_path / "two").stderr
    plainly_cli(*command, tmp_path / "one")
    one, two = (dict(Adapter.load(tmp_path / name).state_dict()) for name in ("one", "two"))
    assert one["tensors.controls"].any()
    torch.testing.assert_close(two, one, atol=5e-5, rtol=2e-3)


def test_training_goes_on_from_an_adapter(backbone, parts, plainly_cli, tmp_path):
    parts[2].save(tmp_path / "first")
    files = [SAMPLE / "valid.complex", SAMPLE / "valid.simple"]
    command = ["train", "neural", "--train", *files, "--filter", "none", "--epochs", 1, "--start-from"]
    plainly_cli(*command, tmp_path / "first", "--learning-rate", 0.001, "-o", tmp_path / "second")
    first, second = (Adapter.load(tmp_path / name) for name in ("first", "second"))
    assert (second.backbone, second.rank) == (backbone, 2)
    assert 0 < (second.tensors["controls"] - first.tensors["controls"]).abs().max() < 0.01
    for options, message in [
        ([tmp_path / "first", "-o", tmp_path / "first"], "another folder"),
        ([tmp_path / "first", "--rank", 4, "-o", tmp_path / "third"], "has rank 2"),
        (["bundled", "--backbone", backbone, "-o", tmp_path / "third"], "does not fit"),
    ]:
        assert message in plainly_cli(*command, *options, status=2).err


def test_a_file_with_no_pair_is_named(plainly_cli, write, tmp_path):
    pairs = write("pairs.tsv", ["complex\tsimple"])
    assert "pairs.tsv" in plainly_cli("train", "neural", "--train", pairs, "-o", tmp_path / "model", status=2).err


def test_bfloat16_learns_nearly_the_same(backbone, plainly_cli, tmp_path):
    files = [SAMPLE / "valid.complex", SAMPLE / "valid.simple"]
    command = ["train", "neural", "--train", *files, "--filter", "none", "--backbone", backbone, "--epochs", 1]
    full, half = (
        float(plainly_cli(*command, *options, "-o", tmp_path / name).lines[-1].split()[-1])
        for name, options in [("full", []), ("half", ["--bfloat16"])]
    )
    assert half != full
    assert half == pytest.approx(full, rel=0.01)


def test_the_sample_favours_easier_words():
    pairs = [Pair(f"He purchased {n} enormous residences.", f"He bought {n} big homes.") for n in range(100)]
    pairs += [Pair(f"He had {n} big homes there.", f"He had {n} big homes.") for n in range(100)]
    sample = most_instructive(pairs, 50, seed=1)
    assert len(set(sample)) == 50
    assert 40 < sum("bought" in pair.target for pair in sample) < 50


def test_the_command_filters_trains_and_gives_a_usable_model(backbone, plainly_cli, write, tmp_path):
    rows = [f"{pair.source}\t{pair.target}" for pair in PAIRS]
    rows += ["The firm purchased the old ship.\tThe firm sold the old ship.", "Ann left early.\tAnn left Rome."]
    options = ["--backbone", backbone, "--rank", 2, "--epochs", 4, "--learning-rate", 0.01, "-o", tmp_path / "model"]
    log = plainly_cli("train", "neural", "--train", write("pairs.tsv", rows), *options).err
    losses = [float(line.split()[-1]) for line in log.splitlines() if "validation loss" in line]
    assert losses[-1] < losses[0]
    (kept,) = (tmp_path / "model").glob("pairs-*.tsv")
    assert "sold" not in kept.read_text()
    assert "Rome" not in kept.read_text()
    # A model that has learned next to nothing writes nonsense, none of which may get through.
    sentence = "Extraordinary circumstances surrounded the 3 negotiations."
    assert plainly_cli("simplify", sentence, "--model", tmp_path / "model").lines == [sentence]


@pytest.mark.parametrize(
    ("candidate", "blemish"),
    [
        ("The *vast* hall (old) was razzed.", "rare word"),
        ("The vast hall (old) was torn down.", "markup"),
        ("The *vast* hall (old) was old and old.", "repeats"),
        ("The *vast* hall (old was torn down.", "bracket"),
        ("The *vast* hall (old) was torn down?", "punctuation"),
        ("The *vast* hall was torn down. Which was old.", "fragment"),
    ],
)
def test_blemishes(candidate, blemish):
    (found,) = blemishes("The *vast* hall (old) was demolished.", candidate)
    assert blemish in found


@pytest.mark.parametrize(
    ("source", "candidate", "blemish"),
    [
        ("It is expected to open soon.", "It will open soon.", "as certain"),
        ("Call us if it hurts or you feel ill.", "Call us if it hurts. You feel ill.", "condition"),
        ("It closed because it was old.", "It closed. It was old.", "cause"),
        ("The nurse came and helped.", "The nurse came. She helped.", "gender"),
        ("The scan is painless.", "The scan is Painless.", "capital"),
        ("It rained and people left.", "It rained. people left.", "lower case"),
        ("Diabetes is common.", "Diabetes is common. It is called diabetes.", "repeats"),
        ("Stop, even if it hurts.", "Stop. Even if it hurts.", "fragment"),
        ("The hall, which is old, was sold.", "The hall is old, was sold.", "two clauses"),
        (
            "Polls suggest that it will win but lose seats.",
            "Polls suggest that it will win. It loses seats.",
            "reported",
        ),
    ],
)
def test_more_blemishes(source, candidate, blemish):
    (found,) = blemishes(source, candidate)
    assert blemish in found


def test_a_ban_covers_other_forms_but_no_word_that_the_source_needs():
    tokenizer = transformers.AutoTokenizer.from_pretrained("facebook/bart-base")
    banned = tokenizer.convert_ids_to_tokens(Bans(tokenizer)("The proliferation of dogs.", 1))
    assert {"Ġproliferation", "Ġprolifer"} <= set(banned)
    assert Bans(tokenizer)("The proliferation of proliferation.", 1) == []


def test_recombining_restores_what_was_dropped_and_merges_trusted_edits():
    source = "They purchased a house near the old river and commenced work."
    rewrites = [
        Candidate("They bought a house and commenced work.", -0.2),
        Candidate("They purchased a house near the old river and began work.", -0.4),
        Candidate("They purchased a shed near the old river and commenced work.", -0.9),
    ]
    texts = [candidate.text for candidate in recombine(source, rewrites, floor=-0.5)]
    assert texts[0] == "They bought a house near the old river and commenced work."
    assert texts[3:] == [texts[0], "They bought a house near the old river and began work."]
