"""Word files, glossaries, `plainly check` and the server."""

import io
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from xml.sax.saxutils import escape

import urllib3
from wordfreq import top_n_list

from benchmarks.inputs import WORK, prose
from benchmarks.measure import Row, cost, python, race
from plainly import Simplifier
from plainly.documents.docx import WordDocument
from plainly.documents.places import with_places
from plainly_core.english.changes import Change
from plainly_core.files.writing import write_lines

_PARAGRAPHS_A_PAGE = 6
_SENTENCES_A_PARAGRAPH = 3
_TIMED = 36  # sentences


def _paragraphs(pages: int, first: int = 0) -> Iterator[list[str]]:
    sentences = prose()
    for number in range(first * _PARAGRAPHS_A_PAGE, (first + pages) * _PARAGRAPHS_A_PAGE):
        yield [sentences[(number * _SENTENCES_A_PARAGRAPH + n) % len(sentences)] for n in range(_SENTENCES_A_PARAGRAPH)]


def _word_file(pages: int) -> bytes:
    runs = ("".join(f"<w:r><w:t>{escape(text)} </w:t></w:r>" for text in texts) for texts in _paragraphs(pages))
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in runs)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>')
    return buffer.getvalue()


def _read_and_write(data: bytes) -> None:
    """With two edits in every sentence."""
    document = WordDocument(data, "benchmark")
    found = ([p for p in places if len(p.source) > 12] for _, places in with_places(document.passages()))
    list(
        document.write(tuple(Change(p.start + n, p.start + n + 3, "new") for p in own for n in (2, 9)) for own in found)
    )


def word() -> Iterator[Row]:
    ours, tenth = race([partial(lambda data, _: _read_and_write(data), _word_file(n)) for n in (300, 30)], [None], 2)
    simplifier = Simplifier()
    simplifier.simplify(prose()[0])
    simplifying = cost(lambda: simplifier.simplify("\n".join(prose()[:_TIMED]), lines=True))
    scale = 300 * _PARAGRAPHS_A_PAGE * _SENTENCES_A_PARAGRAPH / _TIMED
    job = "Reading and writing a Word file of 300 pages"
    yield Row(job, "simplifying it", ours, simplifying.scaled(scale), f"scaled up from {_TIMED} sentences")
    yield Row(job, "30 pages", ours, tenth)


def glossary() -> Iterator[Row]:
    terms = [word for word in top_n_list("en", 60_000)[::-1] if word.isalpha()]
    large, small = (Simplifier(glossary=dict.fromkeys(terms[:count], "thing")) for count in (5000, 50))
    ours, peer = race([large.simplify, small.simplify], prose()[:12], 2)
    yield Row("Simplifying with a glossary of 5,000 terms", "one of 50", ours, peer)


def check() -> Iterator[Row]:
    """It needs `pip install proselint`."""
    pages = [WORK / "pages" / f"{number}.md" for number in range(1000)]
    for number, path in enumerate(pages):
        write_lines(path, (" ".join(texts) + "\n" for texts in _paragraphs(1, number)))
    ours = python("-m", "plainly", "check", *pages)
    yield Row("`plainly check`, 1,000 pages", "proselint", ours, python("-m", "proselint", "check", *pages))


def serve() -> Iterator[Row]:
    command = [sys.executable, "-m", "plainly", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http\S+", server.stdout.readline())[0] + "api/simplify"
            sides = [
                lambda text: urllib3.request("POST", address, json={"text": text}, timeout=60),
                Simplifier().simplify,
            ]
            ours, peer = race(sides, prose()[:12], 3)
        finally:
            server.terminate()
    yield Row("12 warm requests of one sentence", "the library", ours, peer)
