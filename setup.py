"""For tools that expect this file; the project is described in pyproject.toml."""

from setuptools import setup

setup()
