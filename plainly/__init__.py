"""Make English text easier to read. The names in `__all__` are public; the modules behind them are not."""

from plainly_core.errors import PlainlyError

__all__ = ["PlainlyError"]
