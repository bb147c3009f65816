"""Loading pretrained models from the Hugging Face hub or from a folder."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from plainly_core.errors import PlainlyError

logger = logging.getLogger(__name__)

# Our adapters, limits and figures belong to these weights.
_REVISIONS = {
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    "cross-encoder/nli-deberta-v3-base": "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_SETTINGS = ["config.json", "tokenizer*.json", "*tokens*.json", "vocab.*", "merges.txt", "*.model", "model.*.json"]
_WEIGHTS = "model*.safetensors"
_VOCABULARIES = ("tokenizer.json", "merges.txt", "vocab.txt", "*.model")


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except PlainlyError:
        raise
    # The hub client, the network stack and the file readers each have exception types of their own.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise PlainlyError(
            f"could not load the model {name}: {cause} "
            "(a hub model needs a connection the first time; a folder must hold the whole model)"
        ) from error


def _missing_part(folder: Path) -> str | None:
    """`transformers` makes an empty tokenizer where it finds none, and a model that reads nothing passes everything."""
    if not (folder / "config.json").is_file():
        return "config.json"
    if not any(any(folder.glob(pattern)) for pattern in _VOCABULARIES):
        return "tokenizer"
    weights = list(folder.glob(_WEIGHTS))
    # Shards are called model-00001-of-00003.safetensors.
    if not weights or any(int(path.stem.partition("-of-")[2] or 1) > len(weights) for path in weights):
        return "weights in safetensors"
    return None


def _snapshot(name: str) -> Path:
    from huggingface_hub import snapshot_download

    def fetch(patterns: list[str], *, offline: bool = False) -> Path:
        revision = _REVISIONS.get(name)
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns, local_files_only=offline))

    with suppress(OSError):
        cached = fetch([_WEIGHTS], offline=True)
        if not _missing_part(cached):
            return cached
    logger.info("downloading %s; this happens once", name)
    # The weights come last, so that a download which is cut short never looks whole.
    fetch(_SETTINGS)
    return fetch([_WEIGHTS])


def model_folder(name: str) -> Path:
    """The folder that holds a whole model, given that or its name on the hub. A cached model needs no network."""
    with loading(name):
        folder = Path(name) if Path(name).exists() else _snapshot(name)
        if part := _missing_part(folder):
            raise FileNotFoundError(f"it has no {part}")
    return folder


def load_pretrained(name: str, model_class: str) -> tuple[Any, Any]:
    """Return a tokenizer and a model of the named `transformers` class."""
    import transformers

    folder = model_folder(name)
    verbosity = transformers.logging.get_verbosity()
    bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with loading(name):
            model = getattr(transformers, model_class).from_pretrained(folder, use_safetensors=True)
            return transformers.AutoTokenizer.from_pretrained(folder), model.float().eval()
    finally:
        transformers.logging.set_verbosity(verbosity)
        if bars:
            transformers.logging.enable_progress_bar()
