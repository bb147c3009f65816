"""Make English text easier to read. The names in `__all__` are public; the modules behind them are not."""

from plainly.result import Edit, Result, Sentence
from plainly.simplifier import Simplifier
from plainly_core.errors import PlainlyError

__all__ = ["Edit", "PlainlyError", "Result", "Sentence", "Simplifier"]
