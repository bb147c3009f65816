"""Make English text easier to read. The names in `__all__` are public; the modules behind them are not."""

from plainly.checking.api import check, verify
from plainly.checking.findings import Finding
from plainly.checking.verifying import Pair
from plainly.evaluation.api import evaluate
from plainly.result import Edit, Result, Sentence
from plainly.simplifier import Simplifier
from plainly_core.errors import PlainlyError

__all__ = ["Edit", "Finding", "Pair", "PlainlyError", "Result", "Sentence", "Simplifier", "check", "evaluate", "verify"]
