"""The verdict on an edit: the critic's reading of it, weighed with how the same edit was labelled elsewhere.

The critic reads the context, but is slow to learn that one swap is nearly always safe and another seldom.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from plainly.editing.proposal import Proposal, kind_of
from plainly_core.english.changes import Changes
from plainly_core.storage import Format

if TYPE_CHECKING:
    from rerank.guards.critic import Critic, Verdict

_FORMAT = Format("plainly-track-record", 1)
LABELS = "snow"  # simpler, no simpler, omits, wrong
_UNSEEN = (0, 0, 0, 0)
_LEAST_CONFIDENCE = 0.01  # also that of an edit which the neural model did not find


def key_of(sentence: str, changes: Changes) -> int:
    words = [(sentence[start:end].lower().strip(), after.lower().strip()) for start, end, after in changes]
    return zlib.crc32(ascii(words).encode())


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(bounded / (1 - bounded))


@dataclass(frozen=True)
class TrackRecord:
    counts: Mapping[int, Sequence[int]]  # of each label, by an edit's key
    weights: Mapping[str, Sequence[float]]  # of the evidence for "wrong" and for "simpler"

    def evidence(self, sentence: str, proposal: Proposal, verdict: "Verdict") -> dict[str, list[float]]:
        simpler, no_simpler, omits, wrong = self.counts.get(key_of(sentence, proposal.changes), _UNSEEN)
        confidence = (proposal.proposer == "neural" and proposal.confidence) or 0.0
        is_split = kind_of(sentence, proposal.changes) == "split"
        shared = [math.log(max(confidence, _LEAST_CONFIDENCE)), float(is_split), 1.0]
        return {
            "wrong": [
                _log_odds(verdict.wrong),
                math.log((wrong + 0.7) / (simpler + no_simpler + omits + 1.3)),
                *shared,
            ],
            "simpler": [_log_odds(verdict.simpler), math.log((simpler + 1.5) / (no_simpler + 0.5)), *shared],
        }

    def revise(self, sentence: str, proposal: Proposal, verdict: "Verdict") -> "Verdict":
        evidence = self.evidence(sentence, proposal, verdict)
        return replace(
            verdict, **{name: 1 / (1 + math.exp(-np.dot(self.weights[name], evidence[name]))) for name in evidence}
        )

    def save(self, path: Path) -> None:
        arrays: dict[str, np.ndarray] = {
            "keys": np.array(list(self.counts), np.uint32),
            "counts": np.array(list(self.counts.values()), np.uint16),
        }
        _FORMAT.save(path, arrays, {"weights": self.weights})

    @classmethod
    def load(cls, path: Path) -> "TrackRecord":
        with _FORMAT.open(path) as (arrays, fields):
            return cls(dict(zip(arrays["keys"].tolist(), arrays["counts"].tolist(), strict=True)), fields["weights"])


@dataclass(frozen=True)
class Judge:
    critic: "Critic"
    record: TrackRecord

    def _revised(self, sentence: str, proposals: Sequence[Proposal], verdicts: list["Verdict"]) -> list["Verdict"]:
        return [self.record.revise(sentence, *pair) for pair in zip(proposals, verdicts, strict=True)]

    def each(self, sentence: str, proposals: Sequence[Proposal]) -> list["Verdict"]:
        """They may overlap."""
        return self._revised(sentence, proposals, self.critic.each(sentence, [p.changes for p in proposals]))

    def together(self, sentence: str, proposals: Sequence[Proposal]) -> list["Verdict"]:
        """In the sentence that all of them make."""
        return self._revised(sentence, proposals, self.critic.together(sentence, [p.changes for p in proposals]))
