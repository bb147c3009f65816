"""One table of cases on which fairseq, Sockeye 3 and MXNet give the same loss, gradient and search step."""

import json
from argparse import Namespace
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from support import MXNET_PYTHON, needs, needs_mxnet, shell

pytestmark = [needs("fairseq", "sockeye"), needs_mxnet]

LOSS_CASES = list(product(["token", "paper"], [0.0, 2.0], [0.0, 0.1]))  # mode, alpha, smoothing
STEP_CASES = list(product([(3, 20), (5, 4)], [0.0, 0.4, 3.0], [False, True]))  # (beam, vocabulary), delta, accumulate
WORDS = ["<pad>", "<unk>", "<s>", "</s>", "the", "big", "huge", "dog"]
VOCABULARY = {word: index for index, word in enumerate(WORDS)}
TARGETS = torch.tensor([[4, 5, 7, 3], [6, 6, 3, 0]])


def in_mxnet(cases):
    return json.loads(shell(MXNET_PYTHON, Path(__file__).with_name("mxnet_side.py"), input=json.dumps(cases)).stdout)


def in_fairseq(args, logits):
    from fairseq_plugins.criterion import ComplexityWeightedConfig, ComplexityWeightedCrossEntropy

    dataset = [{"target": row[row > 0]} for row in TARGETS]
    dictionary = SimpleNamespace(symbols=WORDS, pad=lambda: 0)
    task = SimpleNamespace(target_dictionary=dictionary, datasets={"train": dataset}, dataset=lambda _: dataset)
    options = {
        name: args[name] for name in ("complexity_weights", "complexity_alpha", "complexity_mode", "label_smoothing")
    }
    criterion = ComplexityWeightedCrossEntropy(ComplexityWeightedConfig(train_subset="train", **options), task)
    model = SimpleNamespace(
        get_normalized_probs=lambda out, log_probs: out.log_softmax(-1), get_targets=lambda *_: TARGETS
    )
    loss = criterion.compute_loss(model, logits, {})[0] / TARGETS.count_nonzero()
    return loss.item(), torch.autograd.grad(loss, logits)[0]


def test_the_loss_and_its_gradient(write):
    from sockeye_ext.pytorch.loss import WeightedLoss
    from sockeye_ext.weights import read_weights

    files = {
        "complexity_weights": str(write("weights", ["big\t0", "huge\t4", "dog\t1.5"])),
        "complexity_targets": str(write("targets", ["the big dog", "huge huge"])),
    }
    table = [{**files, "complexity_mode": m, "complexity_alpha": a, "label_smoothing": s} for m, a, s in LOSS_CASES]
    logits = torch.randn(2, 4, len(WORDS), generator=torch.Generator().manual_seed(0), requires_grad=True)
    flat = {"vocabulary": VOCABULARY, "logits": logits.flatten(0, 1).tolist(), "labels": TARGETS.flatten().tolist()}
    for args, mxnet in zip(table, in_mxnet([{"args": args, **flat} for args in table]), strict=True):
        loss, gradient = in_fairseq(args, logits)
        weights, smoothing = read_weights(Namespace(**args))(VOCABULARY), args["label_smoothing"]

        sockeye = WeightedLoss(weights, label_smoothing=smoothing, label_smoothing_impl="fairseq")
        assert sockeye.objective(logits, TARGETS).item() == pytest.approx(loss, rel=1e-5), args
        assert torch.allclose(
            torch.autograd.grad(sockeye.forward(logits, TARGETS)[0], logits)[0], gradient, atol=1e-6
        ), args

        # MXNet has no loss value, only the probabilities that it would come from.
        labels = TARGETS.flatten()
        wanted = torch.full((8, len(WORDS)), smoothing / (len(WORDS) - 1)).scatter(1, labels[:, None], 1 - smoothing)
        losses = -(wanted * torch.tensor(mxnet["probabilities"]).log()).sum(dim=1) * torch.tensor(weights.scale)[labels]
        assert losses[labels > 0].mean().item() == pytest.approx(loss, rel=1e-5), args
        assert torch.allclose(torch.tensor(mxnet["gradient"]).view_as(gradient), gradient, atol=1e-6), args


def test_the_search_step():
    from fairseq.data import Dictionary

    from fairseq_plugins.search import SiblingSearch
    from sockeye_ext.pytorch.search import top_siblings

    torch.manual_seed(0)
    table = []
    for (beam, vocabulary), penalty, accumulate in STEP_CASES:
        costs = 5 * torch.rand(2 * beam, vocabulary)
        costs[:, 0] = 99  # padding, which no unfinished hypothesis takes
        table.append({"costs": costs.tolist(), "beam": beam, "penalty": penalty, "accumulate": accumulate})
    for case, (rows, words, costs) in zip(table, in_mxnet(table), strict=True):
        given, beam, options = torch.tensor(case["costs"]), case["beam"], {"accumulate": case["accumulate"]}
        search = SiblingSearch(Dictionary(), case["penalty"], **options)
        # fairseq keeps twice the beam; the first half is the beam.
        scores, tokens, parents = (
            x[:, :beam].flatten() for x in search.step(1, -given.view(2, beam, -1), torch.zeros(2, beam, 1))
        )
        expected = [parents.tolist(), tokens.tolist(), pytest.approx((-scores).tolist(), abs=1e-5)]
        assert [x.flatten().tolist() for x in top_siblings(given, beam, case["penalty"], **options)] == expected
        assert [[row % beam for row in rows], words, costs] == expected
        assert [row // beam for row in rows] == [0] * beam + [1] * beam
