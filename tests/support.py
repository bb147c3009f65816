"""What several test modules need: paths, and marks for tests that need optional tools."""

import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "recipes" / "kriz2019" / "sample"
MXNET_PYTHON = ROOT / ".envs" / "mxnet" / "bin" / "python"

needs_mxnet = pytest.mark.skipif(not MXNET_PYTHON.exists(), reason="needs `make mxnet-env`, which is for Linux x86-64")


def needs(*modules):
    missing = [module for module in modules if not find_spec(module)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}, which `make test` gets from conda")


def shell(*command, status=0, **options):
    """Run a real command, and fail with its output if it ends with another status."""
    assert shutil.which(str(command[0])), f"{command[0]} is not on PATH"
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return result
