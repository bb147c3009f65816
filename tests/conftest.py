import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import plainly.commands
import rerank.commands

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("PLAINLY_DATA"):
        pytest.skip("set PLAINLY_DATA to a folder filled by `plainly data fetch`")
    return Path(os.environ["PLAINLY_DATA"])


@pytest.fixture
def write(tmp_path):
    """Write text, bytes or a list of lines to a file, and return its path."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(f"{line}\n" for line in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def _runner(main, capsys):
    def run(*arguments, status=0):
        found = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert found == status, err
        return SimpleNamespace(out=out, err=err, lines=out.split("\n")[:-1])

    return run


@pytest.fixture
def plainly_cli(capsys):
    return _runner(plainly.commands.main, capsys)


@pytest.fixture
def rerank_cli(capsys):
    return _runner(rerank.commands.main, capsys)
