import numpy as np
import pytest
import torch

from treelabel import network
from treelabel.network import Emissions
from treelabel.tree import ROOT, Token, Tree


def chain(length):
    """Each word hangs from the next, so the traversal runs against the sentence."""
    heads = [*range(1, length), ROOT]
    return Tree(tuple(Token("dog", " ", "dog", "NOUN", "NN", "dep", head) for head in heads))


def test_stored_weights_score_as_the_trained_ones_whatever_else_is_in_the_batch():
    torch.manual_seed(0)
    layers = Emissions(20).eval()
    layers.embeddings.weight.data.mul_(30)
    random = np.random.RandomState(0)
    inputs = [network.make_inputs(chain(size), random.randint(21, size=(size, 3))) for size in (4, 1, 7)]
    stored = Emissions.from_arrays(layers.arrays())
    alone = np.concatenate([stored(network.make_batch([each])) for each in inputs])
    assert alone == pytest.approx(layers(network.make_batch(inputs)).detach().numpy(), abs=2e-3)
