"""Runs the cases of test_toolkits_agree.py in the MXNet environment: JSON in, JSON out."""

import json
import sys
from argparse import Namespace

import sockeye.train  # noqa: F401 (must come before MXNet)

# isort: split
import mxnet as mx
from sockeye import loss

from sockeye_ext.mxnet.loss import reweighing, weighted_loss
from sockeye_ext.mxnet.search import top_siblings
from sockeye_ext.weights import read_weights


def run_loss(args, vocabulary, logits, labels):
    args = Namespace(**args)
    stock = loss.get_loss(loss.LossConfig("cross-entropy", len(vocabulary), "valid", args.label_smoothing))
    ours = weighted_loss(stock, reweighing(read_weights(args)(vocabulary)))
    inputs = {"logits": mx.nd.array(logits), "labels": mx.nd.array(labels)}
    gradients = {name: mx.nd.zeros_like(array) for name, array in inputs.items()}
    executor = ours.get_loss(mx.sym.var("logits"), mx.sym.var("labels")).bind(mx.cpu(), inputs, gradients)
    (probabilities,) = executor.forward(is_train=True)
    executor.backward()
    return {"probabilities": probabilities.asnumpy().tolist(), "gradient": gradients["logits"].asnumpy().tolist()}


def run_step(costs, beam, penalty, accumulate):
    offset = mx.nd.array([row - row % beam for row in range(len(costs))], dtype="int32")
    found = top_siblings(mx.nd.array(costs), offset, beam, penalty, accumulate=accumulate)
    return [array.asnumpy().ravel().tolist() for array in found]


if __name__ == "__main__":
    assert "torch" not in sys.modules
    cases = json.load(sys.stdin)
    json.dump([run_loss(**case) if "logits" in case else run_step(**case) for case in cases], sys.stdout)
