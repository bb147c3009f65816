"""Lets torch 2.6 and later load fairseq's checkpoints, with `weights_only` left on."""

import argparse

import numpy as np
import torch


def allow_fairseq_checkpoints() -> None:
    """Trust the few plain data types, beyond tensors, that fairseq stores."""
    scalar = np.float64(0).__reduce__()[0]  # its module differs between NumPy 1 and 2
    dtypes = [type(np.dtype(name)) for name in ("float16", "float32", "float64", "int32", "int64")]
    names = [(scalar, f"numpy.{core}.multiarray.scalar") for core in ("core", "_core")]
    torch.serialization.add_safe_globals([argparse.Namespace, np.dtype, *dtypes, *names])  # type: ignore[list-item]
