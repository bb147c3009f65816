"""Loading pretrained models from the Hugging Face hub or from a folder."""

import logging
import os
from pathlib import Path
from typing import Any

from plainly_core.errors import PlainlyError

logger = logging.getLogger(__name__)


def load_pretrained(name: str, model_class: str, **options: Any) -> tuple[Any, Any]:
    """Return a tokenizer and a model of the named `transformers` class. A cached model needs no network."""
    import transformers

    def load(**where: bool) -> tuple[Any, Any]:
        model = getattr(transformers, model_class).from_pretrained(name, use_safetensors=True, **options, **where)
        return transformers.AutoTokenizer.from_pretrained(name, **where), model.float().eval()

    verbosity, bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        try:
            return load(local_files_only=True)
        except OSError:
            if Path(name).exists():
                raise
        logger.info("downloading %s; this happens once", name)
        return load()
    # The hub client, the network stack and the file readers each have exception types of their own.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise PlainlyError(
            f"could not load the model {name}: {cause} "
            "(a hub model needs a connection the first time; a folder must hold the whole model)"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
        if bars:
            transformers.logging.enable_progress_bar()


def choose_device(name: str = "auto") -> str:
    """A torch device that exists here. "auto" is the GPU if there is one; under `torchrun`, each process's own."""
    if name == "cpu":
        return name
    import torch

    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and "LOCAL_RANK" in os.environ and torch.cuda.is_available():
        name = f"cuda:{int(os.environ['LOCAL_RANK']) % torch.cuda.device_count()}"
    try:
        torch.zeros(1, device=name)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise PlainlyError(f"the device {name!r} is not available here; try cpu") from error
    return name
