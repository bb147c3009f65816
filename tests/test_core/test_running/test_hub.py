"""A model is used only when it is whole."""

import os
import shutil
import socket
import sys

import pytest

from plainly_core.errors import PlainlyError
from plainly_core.running.hub import load_pretrained, model_folder
from rerank.guards.entailment import DEFAULT_MODEL
from support import shell

PROGRAM = f"from plainly_core.running.hub import model_folder; print(model_folder({DEFAULT_MODEL!r}))"


def without_tokenizer(folder):
    folder.mkdir(parents=True)
    for name in ("config.json", "model.safetensors"):
        shutil.copy(model_folder(DEFAULT_MODEL) / name, folder)
    return folder


def test_a_folder_with_no_tokenizer_is_refused(tmp_path):
    with pytest.raises(PlainlyError, match="has no tokenizer"):
        load_pretrained(str(without_tokenizer(tmp_path / "model")), "AutoModel")


def test_a_download_that_was_cut_short_is_finished(tmp_path):
    snapshot = without_tokenizer(tmp_path.joinpath(*model_folder(DEFAULT_MODEL).parts[-3:]))
    assert shell(
        sys.executable, "-c", PROGRAM, env={**os.environ, "HF_HUB_CACHE": str(tmp_path)}
    ).stdout.strip() == str(snapshot)
    assert (snapshot / "tokenizer.json").stat().st_size > 1000


def test_a_cached_model_needs_no_network():
    model_folder(DEFAULT_MODEL)
    with socket.create_server(("127.0.0.1", 0)) as hub:
        direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        endpoint = f"http://127.0.0.1:{hub.getsockname()[1]}"
        shell(sys.executable, "-c", PROGRAM, env={**direct, "HF_ENDPOINT": endpoint}, timeout=60)
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()
