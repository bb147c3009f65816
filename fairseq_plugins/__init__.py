"""Kriz et al. 2019 for fairseq. Give this directory to `--user-dir`; its flags are the public interface."""

from importlib.util import find_spec

__all__: list[str] = []

# `python -m fairseq_plugins` prints this directory, and must work where fairseq is not installed.
if find_spec("fairseq"):
    from fairseq_plugins import architecture, checkpoints, criterion, task  # noqa: F401 (importing registers them)

    checkpoints.allow_fairseq_checkpoints()
