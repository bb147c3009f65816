"""Running linear layers in 8-bit integers, which is about twice as fast on a CPU."""

import warnings

import torch
from torch import nn


def quantize(model: nn.Module) -> None:
    """Convert in place. Where this build of torch has no such kernels, the model stays as it is."""
    if torch.backends.quantized.engine not in ("x86", "fbgemm"):
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch means to move these to a separate package
        try:
            from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
        except ImportError:
            return
        quantize_dynamic(model, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
