"""The editing page and the JSON API."""

import logging
import re
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response

from plainly.checking.api import check, verify
from plainly.documents import Document
from plainly.documents.csv import ColumnsNeeded
from plainly.documents.opening import Reading, encoded, from_bytes
from plainly.documents.passage import Passage
from plainly.documents.places import with_places
from plainly.editing.editor import Draft, Editor
from plainly.editing.engine import Engine
from plainly.editing.placing import word_changes
from plainly.editing.settings import make_settings
from plainly.result import describe
from plainly.simplifier import simplify_text
from plainly.web import messages, pages
from plainly.web.gate import LARGEST_REQUEST, MOST_REQUESTS, Gate
from plainly.web.report import page_sentence
from plainly_core.english.changes import Changes
from plainly_core.errors import PlainlyError

logger = logging.getLogger(__name__)

_UNWRITABLE = re.compile(r"[\x00-\x08\x0a-\x1f\ud800-\udfff\ufffe\uffff]")
_LIMITS = (
    f"A request holds at most {LARGEST_REQUEST:,} bytes (413), and a text {messages.LONGEST_TEXT:,} characters (422). "
    f"At most {MOST_REQUESTS} requests wait at once (503). An error is an object with a `detail`."
)


def warm_up(engine: Engine) -> None:
    try:
        engine.models()
    except PlainlyError as error:  # each request that needs them says so too
        logger.warning("%s", error)


def _editor(engine: Engine, request: messages.Editing, nbest: int = 1) -> Editor:
    terms: dict[str, Any] = {"keep": request.keep, "glossary": request.wording()}
    return Editor(engine, make_settings(request.level, grade=request.grade, nbest=nbest, **terms))


def _api(engine: Engine) -> APIRouter:
    """Each request has a thread, so a long one does not hold up a short one."""
    api = APIRouter(prefix="/api")

    @api.post("/simplify")
    def simplify(request: messages.Simplify) -> messages.Simplified:
        """Simplify text or Markdown."""
        result = simplify_text(_editor(engine, request, request.nbest), request.text, lines=request.lines)
        return messages.Simplified(text=result.text, sentences=list(result.sentences))

    @api.post("/check", name="check")
    def check_text(request: messages.Check) -> messages.Checked:
        """Find what is hard to read."""
        limits: dict[str, Any] = {"grade": request.grade, "max_words": request.max_words}
        return messages.Checked(findings=check(request.text, keep=request.keep, glossary=request.wording(), **limits))

    @api.post("/verify", name="verify")
    def verify_text(request: messages.Verify) -> messages.Verified:
        """Say what a rewrite changed, and what it left out."""
        return messages.Verified(pairs=verify(request.original, request.rewrite, lines=request.lines))

    return api


def _open(file: messages.File, *, accept: bool = False) -> Document:
    reading = Reading(columns=file.columns, word_output="accepted" if accept else "tracked")
    return from_bytes(file.data, file.name, reading)


def _changes(passage: Passage, edits: list[tuple[int, int, str]]) -> Changes:
    position = 0
    for start, end, after in sorted(edits):
        if not position <= start <= end <= len(passage.text) or _UNWRITABLE.search(after):
            raise PlainlyError("an edit does not fit the document, or holds a control character")
        position = end
    return tuple(c for start, end, after in sorted(edits) for c in word_changes(start, passage.text[start:end], after))


def _page(engine: Engine) -> APIRouter:
    """For the page alone; these may change in any release."""
    page = APIRouter(include_in_schema=False)

    @page.get("/")
    def home() -> HTMLResponse:
        return HTMLResponse(pages.page("editor.html", {"engine": engine.name}), headers={"X-Frame-Options": "DENY"})

    @page.post("/page/read")
    def read(file: messages.File) -> JSONResponse:
        document = _open(file)
        passages = []
        for passage, places in with_places(document.passages()):
            unedited = (page_sentence(Draft(describe(place.source, place.span))) for place in places)
            sentences = [
                {**own, "hard": False, "place": asdict(place)} for own, place in zip(unedited, places, strict=True)
            ]
            passages.append({"role": passage.role, "text": passage.text, "sentences": sentences})
        return JSONResponse({"format": document.format, "passages": passages})

    @page.post("/page/suggest")
    def suggest(request: messages.Suggest) -> JSONResponse:
        drafts = request.wordings.settle(_editor(engine, request.settings).drafts(request.places))
        return JSONResponse({"sentences": list(map(page_sentence, drafts)), "wordings": asdict(request.wordings)})

    @page.post("/page/typed")
    def typed(request: messages.Typed) -> JSONResponse:
        source = request.place.source
        if _UNWRITABLE.search(request.text):
            raise PlainlyError("this wording holds a control character")
        for start, end in request.place.fixed:
            only = replace(request.place, fixed=((start, end),))
            if not all(map(only.leaves_fixed, word_changes(0, source, request.text))):
                held = f'"{source[start:end]}"' if source[start:end].strip() else "a tab or a line break"
                raise PlainlyError(f"{held} is code, a field or a symbol, and can be changed only in the file itself")
        return JSONResponse(page_sentence(Draft(describe(request.text, (0, 0))))["syllables"])

    @page.post("/page/write")
    def write(request: messages.Write) -> Response:
        document = _open(request.file, accept=request.accept)
        changes = [_changes(passage, request.edits.get(index, [])) for index, passage in enumerate(document.passages())]
        return Response(b"".join(encoded(document, changes, request.file.name)), media_type="application/octet-stream")

    return page


def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        cause = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
    else:
        cause = str(error)
    columns = {"columns": error.names} if isinstance(error, ColumnsNeeded) else {}
    return JSONResponse({"detail": cause.encode(errors="replace").decode(), **columns}, 422)


def create_app(engine: Engine) -> FastAPI:
    # FastAPI's own pages of documentation load scripts from the network.
    app = FastAPI(title="plainly", version=version("plainly"), description=_LIMITS, docs_url=None, redoc_url=None)
    app.include_router(_api(engine))
    app.include_router(_page(engine))
    app.add_exception_handler(PlainlyError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_middleware(Gate)
    return app
