import hashlib
import http.server
import io
import tarfile
import threading
import zipfile
from pathlib import Path

import pytest

from plainly_core.corpora.fetch import Corpus, Source, catalogue, fetch
from plainly_core.errors import PlainlyError


@pytest.fixture
def server(monkeypatch):
    """A loopback server of `files`. A path with "short" in it is cut off midway."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests.append(self.path)
            if self.path not in httpd.files:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(httpd.files[self.path]) + 10 * ("short" in self.path)))
            self.end_headers()
            self.wfile.write(httpd.files[self.path])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.files, httpd.requests, httpd.url = {}, [], f"http://127.0.0.1:{httpd.server_port}/"
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


def corpus(*sources):
    return Corpus("c", "test", "none", sources)


def test_files_are_checked_and_fetched_once(server, tmp_path):
    server.files["/d/a%20b"] = b"text"
    wanted = corpus(Source(server.url, {"d/a b": hashlib.sha256(b"text").hexdigest()}))
    fetch(wanted, tmp_path)
    fetch(wanted, tmp_path)
    assert len(server.requests) == 1
    (tmp_path / "c" / "a b").write_text("damaged")
    fetch(wanted, tmp_path)
    assert (tmp_path / "c" / "a b").read_text() == "text"


@pytest.mark.parametrize(
    ("name", "checksum", "message"), [("a", "0" * 64, "checksum"), ("gone", None, "404"), ("short", None, "closed")]
)
def test_a_bad_download_leaves_nothing(server, tmp_path, name, checksum, message):
    server.files |= {"/a": b"text", "/short": b"text"}
    with pytest.raises(PlainlyError, match=message):
        fetch(corpus(Source(server.url, {name: checksum})), tmp_path)
    assert not list((tmp_path / "c").iterdir())


def test_only_named_members_leave_an_archive(server, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("top/wanted", "yes")
        archive.writestr("../unwanted", "no")
    server.files["/a.zip"] = packed.getvalue()
    fetch(corpus(Source(server.url + "a.zip", {"top/wanted": None}, archive=True)), tmp_path)
    assert [path.name for path in tmp_path.rglob("*")] == ["c", "wanted"]


def test_wikilarge_from_a_mirror_is_ready_to_prepare(server, tmp_path, plainly_cli):
    (source,) = catalogue()["wikilarge"].sources
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name in source.files:
            text = f"A -LRB- {name.split('.')[-2]} -RRB- line .\n".encode()
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    server.files["/" + source.url.removeprefix("https://")] = packed.getvalue()
    plainly_cli("data", "fetch", "wikilarge", "-o", tmp_path, "--mirror", server.url)
    plainly_cli("data", "prepare", "--train", tmp_path / "wikilarge", "--keep-entities", "-o", tmp_path / "out")
    assert (tmp_path / "out" / "valid.source").read_text() == "A (valid) line.\n"


def test_an_unknown_corpus_lists_the_known_ones(plainly_cli):
    assert "asset" in plainly_cli("data", "fetch", "newsela", status=2).err


def test_the_catalogues_checksums_are_those_of_the_real_files(data):
    known = {
        (name, Path(file).name): checksum
        for name, entry in catalogue().items()
        for source in entry.sources
        for file, checksum in source.files.items()
        if checksum
    }
    held = {(path.relative_to(data).parts[0], path.name): path for path in data.rglob("*") if path.is_file()}
    assert known.keys() & held.keys()
    for key in known.keys() & held.keys():
        assert hashlib.sha256(held[key].read_bytes()).hexdigest() == known[key], key
