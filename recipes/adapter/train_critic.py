"""Usage: train_critic.py LABELS OUTPUT

Train the critic on the rows of LABELS whose part is "train", and score it on those that are "held out".
"""

import csv
import random
import sys
from pathlib import Path

import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from torch.nn.functional import binary_cross_entropy_with_logits

from plainly.neural.critic import Critic

EPOCHS, BATCH, LEARNING_RATE = 2, 24, 0.002


def read_labels(path: str, part: str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["part"] == part]


def batches(rows: list[dict[str, str]]) -> list[list[dict[str, str]]]:
    """Shuffled, and each of similar lengths."""
    ordered = sorted(rows, key=lambda row: len(row["source"].split()) + random.uniform(0, 3))
    parts = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return random.sample(parts, len(parts))


def train(rows: list[dict[str, str]]) -> Critic:
    random.seed(1)
    torch.manual_seed(1)
    critic = Critic()
    steps = [batch for _ in range(EPOCHS) for batch in batches(rows)]
    optimizer = torch.optim.AdamW(critic.tensors.parameters(), betas=(0.9, 0.98), fused=True)
    losses = []
    for step, batch in enumerate(steps, 1):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(20 * step, len(steps) - step + 1) / len(steps)
        logits = critic([(row["source"], row["rewrite"]) for row in batch])
        loss = binary_cross_entropy_with_logits(logits, torch.tensor([float(row["label"] == "wrong") for row in batch]))
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(critic.tensors.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.item())
        if step % 40 == 0:
            print(f"step {step} of {len(steps)}: loss {sum(losses[-40:]) / 40:.3f}", flush=True)
    return critic


def score(critic: Critic, rows: list[dict[str, str]]) -> str:
    parts = batches(rows)
    logits = torch.cat([critic([(row["source"], row["rewrite"]) for row in part]) for part in parts]).numpy()
    wrong = [row["label"] == "wrong" for part in parts for row in part]
    line = LogisticRegression().fit(logits[:, None], wrong)
    return f"AUC {roc_auc_score(wrong, logits):.3f}; calibration {line.coef_[0, 0]:.1f}, {line.intercept_[0]:.1f}"


def main(labels: str, output: str) -> None:
    train(read_labels(labels, "train")).save(Path(output))
    print(score(Critic.load(Path(output)), read_labels(labels, "held out")))


if __name__ == "__main__":
    main(*sys.argv[1:])
