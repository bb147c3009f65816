"""Usage: train_critic.py PROSE OUTPUT --train LABELS... --valid LABELS [--start-from CRITIC] [--epochs N]

Train the critic on labelled edits, then calibrate and score it on those of --valid. It runs under `torchrun` too.
"""

import argparse
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from prose import read_rows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from plainly.editing.proposal import kind_of
from plainly_core.english.changes import Change
from plainly_core.running.processes import Group, process_group
from rerank.guards.critic import BACKBONE, EditCritic, read_tensors
from rerank.guards.readings import Reading, read, share_out

RANK = 32
BATCH = 24
UNKNOWN = -1.0
# Whether the edit is wrong, omits something, and is simpler. "k" is a label that says only that it is not wrong.
TARGETS = {
    "w": (1.0, UNKNOWN, UNKNOWN),
    "o": (0.0, 1.0, UNKNOWN),
    "n": (0.0, 0.0, 0.0),
    "s": (0.0, 0.0, 1.0),
    "k": (0.0, UNKNOWN, UNKNOWN),
}
WEIGHTS = torch.tensor([1.0, 0.5, 0.3])


class Example(NamedTuple):
    reading: Reading
    labels: str
    has_split: bool


def make_examples(critic: EditCritic, rows: Iterable[dict], order: random.Random) -> list[Example]:
    """Each epoch reads an edit in other company."""
    examples = []
    for row in rows:
        labelled = order.sample(row["edits"], len(row["edits"]))
        edits = [tuple(Change(*change) for change in changes) for _, *changes in labelled]
        for group in share_out(row["source"], edits):
            reading = read(critic.tokenizer, row["source"], [edits[index] for index in group])
            has_split = any(kind_of(row["source"], edits[index]) == "split" for index in group)
            examples.append(Example(reading, "".join(labelled[index][0] for index in group), has_split))
    return examples


def batches(examples: Sequence[Example], order: random.Random) -> list[list[Example]]:
    """Shuffled, and each of similar lengths."""
    ordered = sorted(examples, key=lambda example: len(example.reading.tokens) + order.uniform(0, 2))
    parts = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return order.sample(parts, len(parts))


def targets_of(examples: Iterable[Example]) -> Tensor:
    return torch.tensor([TARGETS[label] for example in examples for label in example.labels])


def train(critic: EditCritic, steps: Sequence[list[Example]], rate: float, group: Group) -> None:
    learned = [tensor for name, tensor in critic.tensors.items() if name != "calibration"]
    optimizer = torch.optim.AdamW(learned, betas=(0.9, 0.98), fused=True)
    edits_in_a_batch = sum(len(example.labels) for batch in steps for example in batch) / len(steps)
    losses = []
    for step, batch in enumerate(steps, 1):
        optimizer.param_groups[0]["lr"] = rate * min(25 * step, len(steps) - step + 1) / len(steps)
        share = batch[group.rank :: group.size] or batch
        targets = targets_of(share)
        logits = critic([example.reading for example in share])
        weights = WEIGHTS * (targets != UNKNOWN)
        loss = binary_cross_entropy_with_logits(logits, targets.clamp(min=0), weights, reduction="sum")
        optimizer.zero_grad()
        (loss / edits_in_a_batch).backward()
        group.add_up_gradients(learned)
        torch.nn.utils.clip_grad_norm_(learned, 1.0)
        optimizer.step()
        losses.append(loss.item() / len(targets))
        if step % 50 == 0 and group.leads:
            print(f"step {step} of {len(steps)}: loss {sum(losses[-50:]) / 50:.3f}", flush=True)


@torch.no_grad()
def calibrate(critic: EditCritic, examples: Sequence[Example], group: Group) -> str:
    """Fit a slope and an intercept for each output, and give their scores."""
    rows = group.map(lambda part: [critic([example.reading]).tolist() for example in part], examples)
    logits = torch.tensor([row for part in rows for row in part])
    targets = targets_of(examples)
    scores = []
    for column, name in enumerate(("wrong", "omits", "simpler")):
        known = targets[:, column] != UNKNOWN
        found = logits[known, column]
        expected = targets[known, column]
        if len(expected.unique()) == 2:
            line = LogisticRegression().fit(found[:, None], expected)
            critic.tensors["calibration"][:, column] = torch.tensor([line.coef_.item(), line.intercept_.item()])
            scores.append(f"{name} {roc_auc_score(expected, found):.3f}")
    return f"AUC on {len(targets)} edits: {', '.join(scores)}"


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("prose")
    parser.add_argument("output", type=Path)
    parser.add_argument("--train", nargs="+", required=True)
    parser.add_argument("--splits", nargs="+", default=[], help="more labels, of which only the splits are wanted")
    parser.add_argument("--valid", required=True)
    parser.add_argument("--start-from", type=Path)
    parser.add_argument("--backbone", default=BACKBONE)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--learning-rate", type=float, default=0.001)
    args = parser.parse_args()
    order = random.Random(args.output.name)
    torch.manual_seed(1)
    torch.set_float32_matmul_precision("medium")
    critic = EditCritic(args.backbone)
    critic.adapt(read_tensors(args.start_from)[0] if args.start_from else critic.new_tensors(RANK), train=True)
    rows = list(read_rows(args.prose, *args.train))
    steps = []
    for _ in range(args.epochs):
        splits = [each for each in make_examples(critic, read_rows(args.prose, *args.splits), order) if each.has_split]
        steps += batches([*make_examples(critic, rows, order), *splits], order)
    valid = make_examples(critic, read_rows(args.prose, args.valid), random.Random(0))
    with process_group() as group:
        train(critic, steps, args.learning_rate, group)
        scores = calibrate(critic, valid, group)
        if group.leads:
            critic.save(args.output)
            print(scores)


if __name__ == "__main__":
    main()
