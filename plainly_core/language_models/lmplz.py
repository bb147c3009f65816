"""Finding or building KenLM's training programs, which no package ships."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from plainly_core.errors import PlainlyError
from plainly_core.files.writing import replacing

logger = logging.getLogger(__name__)

_TOOLS = ("lmplz", "build_binary")
_RELEASE = "kenlm==0.3.0"
_HOW = (
    "Put KenLM's lmplz and build_binary on PATH, or install what building them needs and run this again. "
    "With conda: conda install -c conda-forge cxx-compiler 'cmake<4' make 'libboost-devel<1.89' zlib bzip2 xz. "
    "On Debian or Ubuntu: apt-get install g++ make cmake libboost-all-dev zlib1g-dev libbz2-dev liblzma-dev"
)


def _home() -> Path:
    """Inside the environment where possible, because the programs link to its Boost."""
    if os.access(sys.prefix, os.W_OK):
        return Path(sys.prefix, "libexec", "plainly")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "plainly", "bin")


def _build(home: Path) -> None:
    logger.info("building lmplz in %s; this takes a few minutes, once", home)
    # An environment's compilers are beside its Python, whether or not it has been activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    cmake = shutil.which("cmake", path=path)
    if not cmake:
        raise PlainlyError(f"lmplz is not installed, and cmake is missing. {_HOW}")
    with tempfile.TemporaryDirectory() as scratch:

        def run(*command: str) -> None:
            env = {**os.environ, "PATH": path}
            result = subprocess.run(command, cwd=scratch, env=env, capture_output=True, text=True, errors="replace")
            if result.returncode:
                ending = " ".join(" ".join(result.stderr.splitlines()[-6:]).split())
                raise PlainlyError(f"could not build lmplz ({ending}). {_HOW}")

        run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "kenlm", _RELEASE)
        (archive,) = Path(scratch).glob("kenlm-*.tar.gz")
        run(cmake, "-E", "tar", "xf", archive.name)
        source = archive.name.removesuffix(".tar.gz")
        run(cmake, "-S", source, "-B", "build", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={sys.prefix}")
        run(cmake, "--build", "build", "--parallel", str(min(os.cpu_count() or 1, 8)), "--target", *_TOOLS)
        for tool in _TOOLS:
            with replacing(home / tool) as temporary:
                shutil.copy(Path(scratch, "build", "bin", tool), temporary)


def find_tools() -> list[str]:
    """The paths of lmplz and build_binary, which are built from KenLM's source archive if need be."""
    home = _home()
    found = [shutil.which(tool) or shutil.which(tool, path=home) for tool in _TOOLS]
    if not all(found):
        _build(home)
    return [path or str(home / tool) for path, tool in zip(found, _TOOLS, strict=True)]
