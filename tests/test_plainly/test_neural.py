"""Training and decoding, on a tiny BART with random weights and the real tokenizer."""

from dataclasses import replace

import pytest
import torch
import transformers

from plainly import PlainlyError
from plainly.editing.proposal import cut_into_edits
from plainly.neural import training
from plainly.neural.adapter import Adapter, load_backbone
from plainly.neural.bart import Bart, TokenTree
from plainly.neural.batches import collate, make_examples
from plainly.neural.controls import Controls, features, measure
from plainly.neural.pairs import most_instructive
from plainly.neural.search import departures, rewrites
from plainly.proposers import ADAPTER_FILE, BUNDLED
from plainly_core.corpora.pairs import Pair, read_line_aligned
from plainly_core.english.changes import splice
from plainly_core.running.devices import cpu_has_bfloat16
from support import SAMPLE, kill_at_random, torchrun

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


def read_one_by_one(bart, source, request, tokens):
    """The scores after each prefix of `tokens`, with nothing else in the tree; and the token of each column."""
    tree = TokenTree(bart, source)
    node = tree.begin(features([request])[0])
    rows = [tree.read([node])[0]]
    for token in tokens:
        (node,) = tree.add(node, [token])
        rows.append(tree.read([node])[0])
    return rows, tree.vocabulary.tolist()


def test_our_decoder_with_merged_weights_scores_as_training_does(parts, backbone):
    tokenizer, model, adapter = parts
    (example,) = make_examples(PAIRS[:1], tokenizer, 0)
    adapter.attach(model)
    batch = collate([example], tokenizer.pad_token_id, "cpu")
    expected = training.losses(model, adapter, batch, training.shortlist([example], len(tokenizer)))[1].item()
    bart, target = Bart(adapter, backbone, int8=False), example.target.tolist()
    tree = TokenTree(bart, bart.encode(PAIRS[0].source))
    opening = tree.begin(example.controls.numpy())
    log_probs = tree.read([opening, *tree.add(opening, target[:-1])])
    assert -log_probs[range(len(target)), target].sum().item() == pytest.approx(expected, rel=1e-4)


@pytest.fixture(scope="module")
def bundled():
    adapter = Adapter.load(BUNDLED).requires_grad_(False)
    return Bart(adapter, adapter.backbone, int8=False)


SOURCE = "Applicants are required to submit additional evidence, and they must notify us."


def test_drafts_give_what_greedy_decoding_does(bundled):
    source, requests = bundled.encode(SOURCE), [None, Controls(0.8, 0.4, 0.7, 0)]
    tree = TokenTree(bundled, source)
    openings = [tree.begin(row) for row in features(requests)]
    found = rewrites(tree, openings)
    assert len({branch.tokens for branch in found}) == 2
    for request in requests:
        tokens = []
        alone = TokenTree(bundled, source)
        node = alone.begin(features([request])[0])
        while tokens[-1:] != [bundled.end]:
            tokens.append(int(alone.vocabulary[alone.read([node]).argmax()]))
            (node,) = alone.add(node, tokens[-1:])
        assert tuple(tokens) in {branch.tokens for branch in found}


def test_departures_have_true_scores_and_the_penalty_spreads_them(bundled):
    source = bundled.encode(SOURCE)

    def search(penalty):
        tree = TokenTree(bundled, source)
        return departures(tree, tree.begin(features([None])[0]), beam=6, floor=-20.0, penalty=penalty)

    plain, spread = search(0.0), search(10.0)
    assert len({branch.start for branch in plain}) < len({branch.start for branch in spread}) == 6
    for branch in plain[:3]:
        assert branch.tokens[0] != source[branch.start]
        rows, columns = read_one_by_one(bundled, source, None, [*source[: branch.start], *branch.tokens[:-1]])
        steps = zip(rows[branch.start :], branch.tokens, strict=True)
        assert branch.score == pytest.approx(sum(row[columns.index(token)].item() for row, token in steps), abs=1e-3)


def test_close_rewrites_are_mostly_shown_with_no_request(parts):
    close = [Pair(f"He purchased {n} of the old homes.", f"He bought {n} of the old homes.") for n in range(80)]
    free = [Pair(pair.source, "Homes were sold.") for pair in close]
    asked = [sum(bool(e.controls.any()) for e in make_examples(pairs, parts[0], 0)) for pairs in (close, free)]
    assert 0 < asked[0] < 20
    assert asked[1] == 80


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


def test_killing_training_at_random_moments_changes_nothing(backbone, tmp_path):
    command = ["train", "neural", "--train", SAMPLE / "valid.complex", SAMPLE / "valid.simple", "--filter", "none"]
    kill_at_random("plainly", tmp_path / "m", *command, "--backbone", backbone, "--epochs", 2, "-o", tmp_path / "m")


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


def test_a_folder_gives_its_validation_split(backbone, plainly_cli, tmp_path):
    for split in ("train", "valid"):
        for side, ending in (("complex", "src"), ("simple", "dst")):
            lines = (SAMPLE / f"{split}.{side}").read_text().splitlines(keepends=True)[:8]
            (tmp_path / f"w.ori.{split}.{ending}").write_text("".join(lines))
    command = ["train", "neural", "--train", tmp_path, "--filter", "none", "--backbone", backbone, "--epochs", 1]
    folder, files = (
        plainly_cli(*command, "--valid", *valid, "-o", tmp_path / str(len(valid))).out.split()[-1]
        for valid in ([tmp_path], sorted(tmp_path.glob("*.valid.*"), reverse=True))
    )
    assert folder == files


def test_a_file_with_no_pair_is_named(plainly_cli, write, tmp_path):
    pairs = write("pairs.tsv", ["complex\tsimple"])
    assert "pairs.tsv" in plainly_cli("train", "neural", "--train", pairs, "-o", tmp_path / "model", status=2).err


@pytest.mark.parametrize(
    "option",
    [
        pytest.param("--bfloat16", marks=pytest.mark.skipif(not cpu_has_bfloat16(), reason="this CPU has none")),
        "--int8",
    ],
)
def test_fewer_bits_learn_nearly_the_same(backbone, plainly_cli, tmp_path, option):
    files = [SAMPLE / "valid.complex", SAMPLE / "valid.simple"]
    command = ["train", "neural", "--train", *files, "--filter", "none", "--backbone", backbone, "--epochs", 1]
    full, half = (
        float(plainly_cli(*command, *options, "-o", tmp_path / name).lines[-1].split()[-1])
        for name, options in [("full", []), ("half", [option])]
    )
    assert half != full
    assert half == pytest.approx(full, rel=0.01)


def test_bfloat16_is_refused_on_a_cpu_without_it(plainly_cli, monkeypatch, tmp_path):
    monkeypatch.setattr("plainly_core.running.devices.cpu_has_bfloat16", lambda: False)
    command = ["train", "neural", "--train", "pairs.tsv", "--device", "cpu", "--bfloat16", "-o", tmp_path]
    assert "no bfloat16" in plainly_cli(*command, status=2).err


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


def test_a_whole_rewrite_is_cut_into_edits_that_stand_alone():
    source = "They purchased a house near the old river, and the sale was announced by the agent."
    rewrite = "They bought a house near the old river, and the agent announced the sale."
    assert [splice(source, edit) for edit in cut_into_edits(source, rewrite)] == [
        source.replace("purchased", "bought"),
        rewrite.replace("bought", "purchased"),
    ]
