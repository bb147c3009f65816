"""Running linear layers in 8-bit integers, which is about twice as fast on a CPU."""

import warnings
from collections.abc import Iterable

import torch
from torch import nn


def quantize(model: nn.Module, layers: Iterable[str] | None = None) -> None:
    """Convert the named linear layers, or all, in place. Where torch has no such kernels, they stay as they are."""
    if torch.backends.quantized.engine not in ("x86", "fbgemm"):
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch means to move these to a separate package
        try:
            from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
        except ImportError:
            return
        chosen: Iterable[str | type[nn.Module]] = layers or [nn.Linear]
        quantize_dynamic(model, dict.fromkeys(chosen, per_channel_dynamic_qconfig), inplace=True)
