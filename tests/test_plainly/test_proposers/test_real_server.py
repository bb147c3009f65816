"""`--engine llm` against `transformers serve`, with a small chat model."""

import subprocess

import urllib3

from plainly import Simplifier
from plainly.proposers.llm import LlmProposer
from plainly_core.running.hub import model_folder
from support import free_port, needs

SOURCE = "Residents must purchase a permit for $5 prior to the event."


@needs("openai", "accelerate")
def test_its_answers_are_read_and_judged(monkeypatch):
    monkeypatch.setattr("plainly.proposers.llm._MOST_TOKENS", 60)
    model = str(model_folder("HuggingFaceTB/SmolLM2-135M-Instruct"))
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}/v1"
    command = [
        "transformers",
        "serve",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--device",
        "cpu",
        "--dtype",
        "float32",
    ]
    with subprocess.Popen(command) as server:
        try:
            urllib3.request(
                "GET", f"http://127.0.0.1:{port}/health", retries=urllib3.Retry(90, backoff_factor=1, backoff_max=1)
            )
            assert "permit" in LlmProposer(endpoint, model).answers(SOURCE)[0]
            assert "for $5 before" in Simplifier(engine="llm", endpoint=endpoint, model=model).simplify(SOURCE).text
        finally:
            server.kill()
