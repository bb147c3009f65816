"""Rows of scores as the cells of a table, and as LaTeX."""

from collections.abc import Sequence
from typing import Any

from plainly.evaluation.systems import system_names

COLUMNS = {
    "sari": {
        "sari": "SARI ({})",
        "add": "Add",
        "keep": "Keep",
        "delete": "Delete",
        "oracle": "Oracle",
        "sari_low": "95% interval",
        "p_bootstrap": "p (bootstrap)",
        "p_t_test": "p (t-test)",
    },
    "statistics": {
        "length": "Len",
        "fkgl": "FKGL",
        "ter": "TER",
        "insertions": "Ins",
        "edit": "Edit",
        "unchanged": "Unchanged",
    },
    "readability": {"compression_ratio": "CR", "flesch": "Flesch", "dale_chall": "Dale-Chall"},
}
_METRICS = {
    "bleu": "BLEU",
    "bertscore_p": "BERTScore P",
    "bertscore_r": "BERTScore R",
    "bertscore_f1": "BERTScore F1",
    "changed": "Changed",
    "omitted": "Omitted",
}
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "*": "$^*$",
    "–": "--",
}


def _cell(row: dict[str, Any], key: str) -> str:
    if key not in row:
        return "–"
    if key == "sari_low":
        return f"{row[key]:.2f} to {row['sari_high']:.2f}"
    if key.startswith("p_"):
        return "<0.001" if row[key] < 0.001 else f"{row[key]:.3f}"
    if key.startswith("bertscore"):
        return f"{row[key]:.3f}"
    return f"{row[key]:.2f}" + "*" * (row.get(f"{key}_p", 1) < 0.001)


def cells_of(rows: Sequence[dict[str, Any]], table: str | None, variant: str) -> list[list[str]]:
    """With its header first."""
    named = list(zip(system_names([row["system"] for row in rows]), rows, strict=True))
    if table == "labels":
        cells = [
            [f"{name}: {label}", *(_cell(scores, key) for key in scores)]
            for name, row in named
            for label, scores in row["labels"].items()
        ]
        return [["System and label", "Precision", "Recall", "F1"], *cells]
    wanted = COLUMNS[table] if table else COLUMNS["sari"] | COLUMNS["statistics"]
    wanted = wanted | _METRICS
    keys = [key for key in wanted if any(key in row for row in rows)]
    header = ["System", *(wanted[key].format(variant) for key in keys)]
    return [header, *([name, *(_cell(row, key) for key in keys)] for name, row in named)]


def as_latex(cells: Sequence[Sequence[str]]) -> str:
    """For the booktabs package."""
    header, *rows = (" & ".join(cell.translate(str.maketrans(_LATEX)) for cell in row) + r" \\" for row in cells)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}"
    return "\n".join([opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"])
