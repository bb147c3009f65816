"""Precision, recall and F1 of each label, on subtrees and on tokens (Table 1)."""

from collections.abc import Sequence

from treelabel.labels import DELETE, NAMES, Example, node_labels, token_labels


def _scores(system: Sequence[bool], gold: Sequence[bool]) -> dict[str, float]:
    correct = sum(map(min, system, gold))
    made = sum(system)
    wanted = sum(gold)
    return {
        "precision": 100 * correct / max(made, 1),
        "recall": 100 * correct / max(wanted, 1),
        "f1": 200 * correct / max(made + wanted, 1),
    }


def label_scores(system: Sequence[Example], gold: Sequence[Example]) -> dict[str, dict[str, float]]:
    """Keyed by "subtrees Delete", "tokens Leave" and so on. Punctuation counts, and "tokens Kept" is all but Delete."""
    nodes = [[label for e in side for label in node_labels(e.tree, e.kept, e.swaps)] for side in (system, gold)]
    tokens = [[label for e in side for label in token_labels(e.kept, e.swaps)] for side in (system, gold)]
    scores = {
        f"{unit} {name}": _scores(*([label == wanted for label in side] for side in sides))
        for unit, sides in (("subtrees", nodes), ("tokens", tokens))
        for wanted, name in enumerate(NAMES)
    }
    return scores | {"tokens Kept": _scores(*([label != DELETE for label in side] for side in tokens))}
