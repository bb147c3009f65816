"""Choosing the pairs that an adapter learns from. Clean pairs matter more than many."""

import logging
import re
from collections.abc import Sequence

import numpy as np

from plainly.neural.controls import measure
from plainly_core.corpora.filtering import PairFilter, select_pairs
from plainly_core.corpora.pairs import Pair
from plainly_core.english.sentences import split_sentences
from plainly_core.running.processes import ALONE, Group
from rerank.guards.entailment import Entailment

logger = logging.getLogger(__name__)

# A pretrained model can learn from freer rewrites than an LSTM that must first learn to copy.
RULE = PairFilter(length_ratio=(0.4, 1.6), min_overlap=0.35)
# Splits mined from edit histories often leave the second half without a subject.
_FRAGMENT = re.compile(r"(?:Which|Who|Whose|Where|And|Or|Is|Was|Are|Were|Has|Had|Including)\b|\w{3,}(?:ed|ing) [^,]*$")
_FINISHED = re.compile(r"[.!?][\"'”’)]*$")


def _well_formed(target: str) -> bool:
    later = split_sentences(target)[1:]
    return not target[0].islower() and bool(_FINISHED.search(target)) and not any(map(_FRAGMENT.match, later))


def filter_by_rules(pairs: Sequence[Pair]) -> list[Pair]:
    selected = select_pairs(pairs, RULE)
    kept = [pair for pair in selected if _well_formed(pair.target or "")]
    logger.info("left out %d more whose target is not whole sentences", len(selected) - len(kept))
    return kept


def most_instructive(pairs: Sequence[Pair], count: int, seed: int) -> list[Pair]:
    """A random sample that favours pairs which teach much for their cost: short, reworded, and with easier words."""
    found = [measure(pair.source, pair.target or "") for pair in pairs]
    rewording = np.minimum([controls.rewriting for controls in found], 0.3) + 0.04
    ease = np.where(np.array([controls.difficulty for controls in found]) < 0.97, 2.5, 1.0)
    cost = np.maximum([len(pair.source) / 160 for pair in pairs], 1.0) ** 3
    # Sampling without replacement, in proportion to a weight (Efraimidis and Spirakis 2006).
    keys = np.random.RandomState(seed).exponential(size=len(pairs)) * cost / (rewording * ease)
    return [pairs[index] for index in sorted(np.argsort(keys, kind="stable")[:count])]


def filter_by_entailment(pairs: Sequence[Pair], model: Entailment, group: Group = ALONE) -> list[Pair]:
    """Keep the pairs whose target says nothing that the source does not."""
    logger.info("checking %d pairs for entailment", len(pairs))
    support = group.map(model.probabilities, [(pair.source, pair.target or "") for pair in pairs])
    kept = [pair for pair, probability in zip(pairs, support, strict=True) if probability >= 0.5]
    logger.info("left out %d more whose target is not entailed by its source", len(pairs) - len(kept))
    return kept
