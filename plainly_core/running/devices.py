"""Where the neural models run."""

import os
import platform

from plainly_core.errors import PlainlyError


def choose_device(name: str = "auto") -> str:
    """A torch device that exists here. "auto" is the GPU if there is one; under `torchrun`, each process's own."""
    if name == "cpu":
        return name
    if not isinstance(name, str):
        raise PlainlyError(f"device must be a name such as cpu or cuda, not {name!r:.40}")
    import torch

    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    if name == "cuda" and "LOCAL_RANK" in os.environ and torch.cuda.is_available():
        name = f"cuda:{int(os.environ['LOCAL_RANK']) % torch.cuda.device_count()}"
    try:
        torch.zeros(1, device=name)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise PlainlyError(f"the device {name!r} is not available here; try cpu") from error
    return name


def cpu_has_bfloat16() -> bool:
    import torch

    if platform.machine().lower() in ("x86_64", "amd64"):
        # oneDNN's own test also passes a CPU on which it can only emulate them.
        return bool(torch.cpu._is_avx512_bf16_supported())
    return torch.backends.mkldnn.is_available() and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
