"""The test sets that `plainly data fetch` downloads, by name."""

from dataclasses import dataclass
from pathlib import Path

from plainly_core.errors import InputError


@dataclass(frozen=True)
class _Files:
    corpus: str
    stem: str
    references: int


TEST_SETS = {
    "asset": _Files("asset", "asset.test", 10),
    "asset-valid": _Files("asset", "asset.valid", 10),
    "turkcorpus": _Files("turkcorpus", "test.truecase.detok", 8),
}


def locate(name: str, data: Path) -> tuple[str, list[str]]:
    """The file of sources, and those of the references."""
    files = TEST_SETS[name]
    endings = ["orig", *(f"simp.{number}" for number in range(files.references))]
    source, *references = paths = [data / files.corpus / f"{files.stem}.{ending}" for ending in endings]
    for path in paths:
        if not path.is_file():
            raise InputError(path, f"no such file. Run `plainly data fetch {files.corpus}`, or set PLAINLY_DATA")
    return str(source), list(map(str, references))
