"""Choosing the pairs worth learning from. Automatically aligned pairs often add facts, or do not match at all."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plainly_core.corpora.pairs import Pair
from plainly_core.english.lexicon import STOP_WORDS, zipf
from plainly_core.english.tokens import tokens, words

logger = logging.getLogger(__name__)


def _key(text: str) -> str:
    return " ".join(words(text.lower()))


@dataclass(frozen=True)
class PairFilter:
    length_ratio: tuple[float, float] = (0.4, 1.35)  # target over source, in characters
    min_overlap: float = 0.5  # the share of the target's words that the source has too
    rare_below: float = 3.5  # Zipf frequency

    def fault(self, source: str, target: str) -> str | None:
        """Why a pair should be left out, or None."""
        if _key(source) == _key(target):
            return "unchanged"
        if not self.length_ratio[0] <= len(target) / max(len(source), 1) <= self.length_ratio[1]:
            return "lengths too far apart"
        known = set(tokens(source.lower()))
        target_tokens = tokens(target)
        new = [
            (token, position == 0 or target_tokens[position - 1] in '.!?":')
            for position, token in enumerate(target_tokens)
            if token[0].isalnum() and token.lower() not in known
        ]
        if len(new) > (1 - self.min_overlap) * sum(token[0].isalnum() for token in target_tokens):
            return "too little in common"
        stems = {token[:5] for token in known}
        for token, opens_sentence in new:
            if token.lower() in STOP_WORDS:
                continue
            if any(map(str.isdigit, token)) or (token[0].isupper() and not opens_sentence):
                return "new name or number"
            if zipf(token.lower()) < self.rare_below and token.lower()[:5] not in stems:
                return "new rare word"
        return None


def select_pairs(pairs: Sequence[Pair], rule: PairFilter | None, *, held_out: Iterable[str] = ()) -> list[Pair]:
    """Drop empty pairs, those whose source is in `held_out`, and those that `rule` faults; log how many and why."""
    reserved = set(map(_key, held_out))
    kept = []
    faults: Counter[str] = Counter()
    for pair in pairs:
        if not pair.source or not pair.target:
            faults["empty"] += 1
        elif _key(pair.source) in reserved:
            faults["also in the validation or test set"] += 1
        elif fault := rule and rule.fault(pair.source, pair.target):
            faults[fault] += 1
        else:
            kept.append(pair)
    reasons = "".join(f"; {fault}: {count}" for fault, count in faults.most_common())
    logger.info("kept %d of %d training pairs%s", len(kept), len(pairs), reasons)
    return kept
