"""The criterion, search and architecture, against values worked out directly."""

from argparse import Namespace
from types import SimpleNamespace

import pytest
import torch

pytest.importorskip("fairseq", reason="needs fairseq, which `make test` gets from conda")

from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.models.lstm import LSTMModel
from fairseq.search import BeamSearch

from fairseq_plugins.architecture import lstm_kriz2019
from fairseq_plugins.criterion import ComplexityWeightedConfig, ComplexityWeightedCrossEntropy
from fairseq_plugins.search import SiblingSearch
from fairseq_plugins.task import SimplificationConfig, SimplificationTask


def set_up(write, targets, **options):
    torch.manual_seed(0)
    dictionary = Dictionary()
    rows = [dictionary.encode_line(target).long() for target in targets]
    sizes = list(map(len, rows))
    task = SimplificationTask(SimplificationConfig(), dictionary, dictionary)
    task.datasets["train"] = dataset = LanguagePairDataset(rows, sizes, dictionary, rows, sizes, dictionary)
    args = Namespace(criterion="")
    lstm_kriz2019(args)
    weights = str(write("weights", ["big\t0", "huge\t4"]))
    config = ComplexityWeightedConfig(complexity_weights=weights, train_subset="train", sentence_avg=False, **options)
    return SimpleNamespace(
        criterion=ComplexityWeightedCrossEntropy(config, task),
        model=LSTMModel.build_model(args, task).eval(),
        sample=dataset.collater([dataset[index] for index in range(len(rows))]),
    )


def test_the_papers_architecture(write):
    model = set_up(write, ["big"]).model
    assert (model.encoder.num_layers, model.encoder.hidden_size, model.encoder.embed_tokens.embedding_dim) == (
        2,
        256,
        300,
    )
    assert (model.decoder.num_layers, model.decoder.hidden_size, model.decoder.dropout_out_module.p) == (2, 256, 0.2)
    assert model.decoder.attention is not None


def test_subwords_padding_and_smoothing(write):
    case = set_up(write, ["a hu@@ ge dog", "big"], label_smoothing=0.1)
    loss, size, log = case.criterion(case.model, case.sample)
    log_probs = case.model(**case.sample["net_input"])[0].log_softmax(dim=2)
    surprise = -log_probs.gather(2, case.sample["target"].unsqueeze(2)).squeeze(2)
    share = 0.1 / (log_probs.shape[2] - 1)
    smoothed = (0.9 - share) * surprise - share * log_probs.sum(dim=2)
    weights = torch.tensor([[1, 1 / 9, 1 / 9, 1, 1], [25 / 9, 1, 0, 0, 0]])
    assert loss.item() == pytest.approx((weights * smoothed).sum().item(), rel=1e-5)
    assert log["nll_loss"].item() == pytest.approx(surprise[weights > 0].sum().item(), rel=1e-5)
    assert size == 7


@pytest.mark.parametrize("mode", ["token", "paper"])
def test_half_precision_does_not_overflow(write, mode):
    case = set_up(write, ["a huge dog", "big"], complexity_mode=mode, complexity_alpha=10)
    logits = (20_000 * torch.randn(2, 4, len(case.criterion.symbols)).tanh()).half().requires_grad_()
    loss, _ = case.criterion.half().compute_loss(case.model, (logits,), case.sample)
    loss.backward()
    assert loss.dtype == torch.float32
    assert torch.finfo(torch.half).max < loss < torch.inf
    assert logits.grad.isfinite().all()


@pytest.mark.parametrize("step", [0, 2])
def test_the_sibling_search_without_a_penalty_is_beam_search(step):
    torch.manual_seed(0)
    inputs = (step, torch.randn(3, 4, 20).log_softmax(dim=2), -torch.rand(3, 4, step))
    for ours, stock in zip(
        SiblingSearch(Dictionary(), 0.0).step(*inputs), BeamSearch(Dictionary()).step(*inputs), strict=True
    ):
        assert torch.equal(ours, stock)
