"""What several test modules need: paths, and marks for tests that need optional tools."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "recipes" / "kriz2019" / "sample"
MXNET_PYTHON = ROOT / ".envs" / "mxnet" / "bin" / "python"
NODE_MODULES = ROOT / ".envs" / "node" / "node_modules"
STORED = ROOT / "tests" / "stored"

needs_mxnet = pytest.mark.skipif(not MXNET_PYTHON.exists(), reason="needs `make mxnet-env`, which is for Linux x86-64")


def needs(*modules):
    missing = [module for module in modules if not find_spec(module)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}, which `make test` gets from conda")


def needs_tools(*tools):
    """Programs, or packages from npm."""
    missing = [tool for tool in tools if not (shutil.which(tool) or (NODE_MODULES / tool).exists())]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}, which tests/tools.sh sets up")


def page_data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def torchrun(*arguments, **options):
    """Two CPU processes on this machine."""
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    return shell(sys.executable, *launch, *arguments, env={**os.environ, **loopback}, timeout=300, **options)


def kill_at_random(package, folder, *arguments):
    shell(
        sys.executable,
        ROOT / "tests" / "killer.py",
        package,
        folder,
        *arguments,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )


def shell(*command, status=0, **options):
    """Run a real command, and fail with its output if it ends with another status."""
    assert shutil.which(str(command[0])), f"{command[0]} is not on PATH"
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return result
