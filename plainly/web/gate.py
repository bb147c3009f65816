"""What a request must pass before the server reads it."""

import logging
import re
import traceback

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

logger = logging.getLogger(__name__)

LARGEST_REQUEST = 40_000_000  # bytes
MOST_REQUESTS = 32  # at work or waiting
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)


class Gate:
    """Any page that the user has open can send requests here, or give its own name this address. Neither gets in."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._requests = 0

    def _refusal(self, method: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return 403, "this server answers only to 127.0.0.1 and localhost"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "this server answers only its own page"
        if method != "POST":
            return None
        if "transfer-encoding" in headers or not headers.get("content-length", "").isdecimal():
            return 411, "a request needs a Content-Length"
        if int(headers["content-length"]) > LARGEST_REQUEST:
            return 413, f"this request is over the limit of {LARGEST_REQUEST:,} bytes"
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return 415, "send JSON, with Content-Type: application/json"
        if self._requests >= MOST_REQUESTS:
            return 503, f"{MOST_REQUESTS} requests are waiting already; try again soon"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        if refusal := self._refusal(scope["method"], Headers(scope=scope)):
            status, cause = refusal
            headers = {"Retry-After": "1"} if status == 503 else {}
            await JSONResponse({"detail": cause}, status, headers)(scope, receive, send)
            return
        self._requests += 1
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            # Its message may quote the user's text, so only its kind and place are logged.
            logger.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            await JSONResponse({"detail": "plainly failed; its terminal shows where"}, 500)(scope, receive, send)
        finally:
            self._requests -= 1
