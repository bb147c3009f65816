"""Kriz et al. 2019 for Sockeye 3 and Sockeye 1.18. `python -m sockeye_ext.train` and `.translate` are its interface."""

__all__: list[str] = []
