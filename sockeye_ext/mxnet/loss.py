"""The complexity-weighted loss and pretrained embeddings for Sockeye 1.18."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import mxnet as mx
from sockeye import constants, loss, train

from plainly_core.files.vectors import embedding_rows
from sockeye_ext.weights import LossWeights, after_vocabularies, read_weights, symbols


def reweighing(weights: LossWeights) -> Callable[[Any, Any], Any]:
    """A symbol to put between the logits and Sockeye's own loss, given the logits and the labels.

    It is a custom operator because a constant in the graph would be saved as a parameter that stock Sockeye lacks.
    """

    class Reweigh(mx.operator.CustomOp):
        def __init__(self, context: Any) -> None:
            super().__init__()
            self.scale, self.shift = (mx.nd.array(array, ctx=context) for array in (weights.scale, weights.shift))

        def forward(self, is_train: bool, req: Any, in_data: Any, out_data: Any, aux: Any) -> None:
            # Validation sees the model as decoding will, without the weights.
            self.assign(out_data[0], req[0], in_data[0] + self.shift if is_train else in_data[0])

        def backward(self, req: Any, out_grad: Any, in_data: Any, out_data: Any, in_grad: Any, aux: Any) -> None:
            self.assign(in_grad[0], req[0], out_grad[0] * self.scale.take(in_data[1]).reshape((-1, 1)))

    name = f"reweigh_{id(weights)}"

    @mx.operator.register(name)
    class Properties(mx.operator.CustomOpProp):
        def list_arguments(self) -> list[str]:
            return ["data", "label"]

        def infer_shape(self, in_shape: Any) -> Any:
            return in_shape, [in_shape[0]], []

        def create_operator(self, context: Any, shapes: Any, dtypes: Any) -> Any:
            return Reweigh(context)

    return lambda logits, labels: mx.sym.Custom(logits, labels, op_type=name)


def weighted_loss(stock: Any, reweigh: Callable[[Any, Any], Any]) -> Any:
    """Make one of Sockeye's cross-entropy losses weighted, in place."""
    get_loss = stock.get_loss
    stock.get_loss = lambda logits, labels: get_loss(reweigh(logits, labels), labels)
    return stock


def _start_from_vectors(path: str, source: Any, target: Any) -> None:
    create = train.create_optimizer_config
    prefixes = (constants.SOURCE_EMBEDDING_PREFIX, constants.SHARED_EMBEDDING_PREFIX, constants.TARGET_EMBEDDING_PREFIX)
    vocabularies = {
        f"{prefix}weight": vocabulary for prefix, vocabulary in zip(prefixes, (source, source, target), strict=True)
    }

    def initialise(name: str, array: Any) -> None:
        rows = embedding_rows(path, symbols(vocabularies[name]), array.shape[1], "Add --num-embed {size}")
        values = mx.nd.random.normal(scale=0.1, shape=array.shape).asnumpy()
        for index, vector in rows.items():
            values[index] = vector
        array[:] = values

    def create_with_vectors(args: Namespace, sizes: Any, extra_initializers: Any = None) -> Any:
        return create(args, sizes, [*(extra_initializers or []), *((f"{name}$", initialise) for name in vocabularies)])

    train.create_optimizer_config = create_with_vectors


def install(args: Namespace) -> None:
    for_vocabulary = read_weights(args) if args.complexity_weights else None
    get_loss = loss.get_loss

    def replace_parts(source_vocabularies: Any, target_vocabulary: Any) -> None:
        if for_vocabulary:
            reweigh = reweighing(for_vocabulary(target_vocabulary))
            loss.get_loss = lambda config: weighted_loss(get_loss(config), reweigh)
        if args.pretrained_embeddings:
            _start_from_vectors(args.pretrained_embeddings, source_vocabularies[0], target_vocabulary)

    after_vocabularies(train, replace_parts)
