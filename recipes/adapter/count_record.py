"""Usage: count_record.py PROSE CRITIC OUTPUT VALID LABELS...

Count the labels of each edit. Then fit, on the edits of VALID, how to weigh those counts with the critic's verdict.
"""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from prose import read_rows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from plainly.editing.judge import LABELS, TrackRecord, key_of
from plainly.editing.proposal import Proposal
from plainly_core.english.changes import Change
from plainly_core.running.threads import in_threads
from rerank.guards.critic import load_critic


def main(prose: str, critic_path: str, output: str, valid: str, *labels: str) -> None:
    counts: dict[int, list[int]] = defaultdict(lambda: [0] * len(LABELS))
    for row in read_rows(prose, *labels):
        for label, *changes in row["edits"]:
            counts[key_of(row["source"], changes)][LABELS.index(label)] += 1
    record = TrackRecord(dict(counts), {})
    critic = load_critic(Path(critic_path))

    def gather(row: dict) -> list[tuple[str, dict]]:
        edits = [tuple(Change(*change) for change in changes) for _, *changes in row["edits"]]
        columns = row["edits"], edits, row["confidences"], critic.each(row["source"], edits)
        return [
            (label, record.evidence(row["source"], Proposal(changes, "neural", confidence), verdict))
            for (label, *_), changes, confidence, verdict in zip(*columns, strict=True)
        ]

    rows = in_threads(torch.get_num_threads(), [partial(gather, row) for row in read_rows(prose, valid)])
    weights = {}
    for name, positive, among in (("wrong", "w", LABELS), ("simpler", "s", "sn")):
        cases = [(evidence[name], label == positive) for row in rows for label, evidence in row if label in among]
        table, targets = map(np.array, zip(*cases, strict=True))
        model = LogisticRegression(fit_intercept=False).fit(table, targets)
        weights[name] = model.coef_[0].tolist()
        alone, weighed = (roc_auc_score(targets, scores) for scores in (table[:, 0], model.decision_function(table)))
        print(f"{name}: AUC {alone:.3f} by the critic, and {weighed:.3f} with the record; {np.round(weights[name], 2)}")
    TrackRecord(record.counts, weights).save(Path(output))


if __name__ == "__main__":
    main(*sys.argv[1:])
