"""Usage: fit_meaning.py PROSE LABELS RATINGS

Print the weights of rerank/guards/meaning.py, from labelled rewrites that the critic was not trained on, and those of
rerank/gain.py, from a table of people's ratings with the columns source, output and simplicity.
"""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from prose import read_rows
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

from plainly_core.english.changes import splice
from rerank.gain import Features, features
from rerank.guards.meaning import Evidence, gather
from rerank.models import Models

# The share of real rewrites that change the meaning, and of the others that leave something out. Ours have more.
_USUAL = 0.25


def _fit(rows: Sequence[Evidence], labels: Sequence[bool]) -> str:
    table = np.array(rows)[:, 1:]
    share = np.mean(labels)
    model = LogisticRegression(class_weight={True: _USUAL / share, False: (1 - _USUAL) / (1 - share)}).fit(
        table, labels
    )
    scores = [roc_auc_score(labels, column) for column in (*table.T, model.decision_function(table))]
    weights = Evidence(*np.append(model.intercept_, model.coef_).round(2).tolist())
    return f"{weights}; AUC of each and of all: {np.round(scores, 3)}"


def main(prose: str, labels: str, ratings: str) -> None:
    models = Models()
    rewrites = [
        (label, gather(row["source"], splice(row["source"], changes), models))
        for row in read_rows(prose, labels)
        for label, *changes in row["edits"]
    ]
    print("changed:", _fit([found[0] for _, found in rewrites], [label == "w" for label, _ in rewrites]))
    sound = [(label, found) for label, found in rewrites if label != "w"]
    print("omitted:", _fit([found[1] for _, found in sound], [label == "o" for label, _ in sound]))

    with Path(ratings).open(encoding="utf-8") as file:
        rated = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    table = np.array([features(row["source"], row["output"])[1:] for row in rated])
    simplicity = np.array([float(row["simplicity"]) for row in rated])
    standard = (simplicity - simplicity.mean()) / simplicity.std()
    model = LinearRegression().fit(table, standard)
    weights = Features(*np.append(model.intercept_, model.coef_).round(2).tolist())
    print(f"gain: {weights}; correlation {np.corrcoef(model.predict(table), standard)[0, 1]:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
