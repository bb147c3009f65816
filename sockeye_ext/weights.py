"""The loss's weights for a Sockeye vocabulary."""

from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from plainly_core.errors import PlainlyError
from plainly_core.files.textio import iter_lines
from plainly_core.method.loss_weights import TokenWeights, has_subwords, read_complexities, vocabulary_log_weights

Vocabulary = Mapping[str, int]


@dataclass(frozen=True)
class LossWeights:
    """One value for each word of the vocabulary. Each mode leaves the other's neutral."""

    scale: np.ndarray  # token mode: multiplies the loss of a reference word
    shift: np.ndarray  # paper mode: is added to the logits


def symbols(vocabulary: Vocabulary) -> list[str]:
    return sorted(vocabulary, key=vocabulary.__getitem__)


def read_weights(args: Namespace) -> Callable[[Vocabulary], LossWeights]:
    """Check the options and the file now, before Sockeye makes its output folder; the vocabulary comes later."""
    complexities = read_complexities(args.complexity_weights)
    targets = args.complexity_targets or args.target
    if args.complexity_mode == "token" and not targets:
        raise PlainlyError("with --prepared-data, give the training targets as --complexity-targets FILE")

    def for_vocabulary(vocabulary: Vocabulary) -> LossWeights:
        words = symbols(vocabulary)
        neutral = np.ones(len(vocabulary), dtype=np.float32)
        if has_subwords(words):
            raise PlainlyError("with Sockeye the weighted loss needs whole words, and this vocabulary has subwords")
        if args.complexity_mode == "paper":
            return LossWeights(neutral, vocabulary_log_weights(words, complexities, args.complexity_alpha))
        # A word outside the vocabulary is trained as <unk>, so it must not count in the rescaling.
        known = {word: complexity for word, complexity in complexities.items() if word in vocabulary}
        weigh = TokenWeights.fit(known, args.complexity_alpha, map(str.split, iter_lines(targets)))
        return LossWeights(np.array(weigh(words), dtype=np.float32), 0 * neutral)

    return for_vocabulary


def after_vocabularies(train: Any, action: Callable[[Any, Any], None]) -> None:
    """Call `action(source_vocabularies, target_vocabularies)` once Sockeye's train module has built them."""
    create = train.create_data_iters_and_vocabs

    def create_and_tell(*args: Any, **kwargs: Any) -> Any:
        result = create(*args, **kwargs)
        action(*result[-2:])
        return result

    train.create_data_iters_and_vocabs = create_and_tell
