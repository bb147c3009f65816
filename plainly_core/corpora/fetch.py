"""Downloading public corpora. `catalogue.json` says where each lives, and the checksums that we know."""

import hashlib
import http.client
import json
import logging
import shutil
import tarfile
import tempfile
import urllib.parse
import urllib.request
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from plainly_core.errors import PlainlyError
from plainly_core.files.writing import replacing

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """Files under one address, or members of the archive there, each with its SHA-256 if that is known."""

    url: str
    files: Mapping[str, str | None]
    archive: bool = False


@dataclass(frozen=True)
class Corpus:
    folder: str
    contents: str
    licence: str
    sources: tuple[Source, ...]


def catalogue() -> dict[str, Corpus]:
    entries = json.loads(Path(__file__).with_name("catalogue.json").read_text(encoding="utf-8"))
    return {
        name: Corpus(name, entry["contents"], entry["licence"], tuple(Source(**s) for s in entry["sources"]))
        for name, entry in entries.items()
    }


def _matches(path: Path, checksum: str | None) -> bool:
    return path.is_file() and (checksum is None or hashlib.sha256(path.read_bytes()).hexdigest() == checksum)


def _download(url: str, path: Path) -> None:
    request = urllib.request.Request(url, headers={"User-Agent": "plainly"})
    with path.open("wb") as file:
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                shutil.copyfileobj(response, file)
                # urllib does not notice a connection that closes early.
                if response.length:
                    raise OSError(f"the connection closed with {response.length} bytes to go")
        except (OSError, http.client.HTTPException) as error:
            raise PlainlyError(f"could not download {url}: {error}. Run the command again to resume") from error


def _extract(archive: Path, member: str, path: Path, url: str) -> None:
    """Only members that the catalogue names are read, so an archive cannot choose where to write."""
    try:
        with path.open("wb") as file:
            if zipfile.is_zipfile(archive):
                with zipfile.ZipFile(archive) as zipped:
                    shutil.copyfileobj(zipped.open(member), file)
            else:
                with tarfile.open(archive) as tarred:
                    if (contents := tarred.extractfile(member)) is None:
                        raise KeyError(member)
                    shutil.copyfileobj(contents, file)
    except (KeyError, EOFError, tarfile.TarError, zipfile.BadZipFile) as error:
        raise PlainlyError(f"{url} is not the expected archive: could not read {member} from it") from error


def fetch(corpus: Corpus, root: Path, *, mirror: str | None = None) -> None:
    """Download into `root / corpus.folder` whatever is not there yet, or is there with the wrong checksum."""
    if mirror and not mirror.startswith(("http://", "https://")):
        raise PlainlyError(f"a mirror's address starts with http:// or https://, unlike {mirror}")
    folder = root / corpus.folder
    folder.mkdir(parents=True, exist_ok=True)
    logger.info("%s: %s (%s)", folder, corpus.contents, corpus.licence)
    for source in corpus.sources:
        url = f"{mirror.rstrip('/')}/{source.url.partition('://')[2]}" if mirror else source.url
        missing = {name: sha for name, sha in source.files.items() if not _matches(folder / Path(name).name, sha)}
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            archive = Path(scratch, "archive")
            if source.archive and missing:
                _download(url, archive)
            for name, checksum in missing.items():
                with replacing(folder / Path(name).name) as path:
                    if source.archive:
                        _extract(archive, name, path, url)
                    else:
                        _download(url + urllib.parse.quote(name), path)
                    if not _matches(path, checksum):
                        raise PlainlyError(f"{name} from {url} does not have the expected checksum, and was not kept")
