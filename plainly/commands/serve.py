"""`plainly serve`."""

import argparse
import socket
import sys
import webbrowser
from threading import Thread

from plainly.commands.simplify import add_engine_options, build_engine
from plainly_core.errors import PlainlyError
from plainly_core.running.command import Subparsers, add_command, at_least

_HOST = "127.0.0.1"


def register(commands: Subparsers) -> None:
    parser = add_command(commands, "serve", _serve)
    add = parser.add_argument
    add("--port", type=at_least(0), default=8642, metavar="N", help="0 takes a free one (default: %(default)s)")
    add("--no-browser", action="store_true", help="do not open the page")
    add_engine_options(parser)


def _serve(args: argparse.Namespace) -> None:
    """Open the editing page, and serve the JSON API, on this machine only."""
    import uvicorn

    from plainly.web.server import create_app, warm_up

    engine = build_engine(args)
    try:
        listener = socket.create_server((_HOST, args.port))
    except (OSError, OverflowError) as error:
        raise PlainlyError(f"cannot listen on port {args.port} ({error}); choose another with --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{_HOST}:{listener.getsockname()[1]}/"
    print(f"The editing page is at {address} (Ctrl-C stops it)", flush=True)
    Thread(target=warm_up, args=(engine,), daemon=True).start()
    if sys.stdout.isatty() and not args.no_browser:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    config = uvicorn.Config(create_app(engine), log_level="warning", access_log=False, timeout_graceful_shutdown=3)
    with listener:
        uvicorn.Server(config).run([listener])
