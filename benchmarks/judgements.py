"""Usage: python -m benchmarks.judgements FOLDER

Compare `verify` and the default reranker with people's judgements: wu_arase_errors.tsv and simplicity_da.tsv.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from plainly_core.files.textio import read_lines
from rerank import Reranker


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE))


def errors(reranker: Reranker, rows: list[dict[str, str]]) -> None:
    by_source = defaultdict(list)
    for row in rows:
        by_source[row["source"]].append(row)
    chosen, chance, judged = [], [], []
    for source, own in by_source.items():
        ranking = reranker.rerank(source, [row["output"] for row in own], finalists=len(own))
        risks = {candidate.text: candidate.scores.get("risk", 0.0) for candidate in ranking.candidates}
        labels = {" ".join(row["output"].split()): int(row["meaning_error"]) for row in own}
        judged += [(row["system"], int(row["meaning_error"]), risks[" ".join(row["output"].split())]) for row in own]
        chosen.append(None if ranking.text == source else labels[ranking.text])
        chance.append(fmean(int(row["meaning_error"]) for row in own))
    for system in ("", *sorted({row["system"] for row in rows})):
        wrong, risk = np.array([row[1:] for row in judged if system in ("", row[0])]).T
        caught = (risk[wrong == 1] > np.quantile(risk[wrong == 0], 0.9)).mean()
        print(f"{system or 'all'}: AUC {roc_auc_score(wrong, risk):.3f}; {caught:.0%} caught at 10% false alarms")
    print(f"of {len(chosen)} choices, {chosen.count(1) / len(chosen):.1%} have an error (chance: {fmean(chance):.1%})")
    print(f"and {chosen.count(None) / len(chosen):.1%} are the source")


def simplicity(reranker: Reranker, rows: list[dict[str, str]]) -> None:
    found = [reranker.rerank(row["source"], [row["output"]]).candidates[0] for row in rows]
    ratings = [float(row["simplicity"]) for row in rows]
    for name, scores in (("gain", [c.scores["gain"] for c in found]), ("total", [c.total for c in found])):
        print(f"{name}: Pearson r with ratings of simplicity {np.corrcoef(scores, ratings)[0, 1]:.3f}")


if __name__ == "__main__":
    default = Reranker()
    errors(default, _rows(Path(sys.argv[1], "wu_arase_errors.tsv")))
    simplicity(default, _rows(Path(sys.argv[1], "simplicity_da.tsv")))
