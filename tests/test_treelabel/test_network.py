import shutil

import numpy as np
import pytest
import torch

from plainly_core.storage import Format
from treelabel import network
from treelabel.model import BUNDLED, COMPRESS, CRF_FILE, TreeModel
from treelabel.training import Emissions
from treelabel.tree import ROOT, Token, Tree


def chain(length):
    """Each word hangs from the next, so the traversal runs against the sentence."""
    heads = [*range(1, length), ROOT]
    return Tree(tuple(Token("dog", " ", "dog", "NOUN", "NN", "dep", head) for head in heads))


def test_numpy_agrees_with_torch_and_ignores_the_rest_of_the_batch():
    torch.manual_seed(0)
    layers, random = Emissions(20).eval(), np.random.RandomState(0)
    layers.embeddings.weight.data.mul_(30)
    inputs = [network.make_inputs(chain(size), random.randint(21, size=(size, 3))) for size in (4, 1, 7)]
    alone = np.concatenate([network.emissions(layers.arrays(), network.make_batch([each])) for each in inputs])
    assert alone == pytest.approx(layers(network.make_batch(inputs)).detach().numpy(), abs=2e-3)


def test_a_version_1_model_still_opens_and_scores_as_it_did(tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "model")
    arrays = {"embeddings": [[0], [2]], "mixing": [[1]] * 7, "mixing_bias": [-4], "output": [[1, 2, 3, 4]]}
    arrays |= {"bias": [0, 0, 0, 1], "transitions": np.zeros((5, 5, 4))}
    fields = {"features": ["wdog"], "styles": [COMPRESS], "threshold": 0.5}
    Format("plainly-tree-crf", 1).save(folder / CRF_FILE, {k: np.float16(v) for k, v in arrays.items()}, fields)
    model = TreeModel.load(folder)
    # Each of the 7 neighbours gives 2, and the bias takes away 4.
    assert model.emissions([model.inputs(chain(2), [], COMPRESS)])[0].tolist() == [[10, 20, 30, 41]] * 2
