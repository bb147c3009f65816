"""What the command lines share: error reporting, progress bars and argument types."""

import argparse
import io
import logging
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from plainly_core.errors import PlainlyError, describe
from plainly_core.files.backups import keeping_inputs
from plainly_core.files.writing import naming
from plainly_core.running.processes import leads

T = TypeVar("T")
Subparsers = Any  # argparse has no public name for what add_subparsers returns


class _StandardError(logging.Handler):
    """Looks up sys.stderr for each message, because a live progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


_HANDLER = _StandardError()


def _abandon_standard_output() -> None:
    """Otherwise Python fails again, with a traceback, when it flushes at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default that signal ends Python at once, which would leave temporary files behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def run(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    """Run the chosen subcommand and return the exit status: 2 for anything that the user can mend."""
    args = parser.parse_args(argv)
    for package in ("plainly", "plainly_core", "rerank", "treelabel"):
        logging.getLogger(package).setLevel(logging.INFO if leads() else logging.WARNING)
        logging.getLogger(package).addHandler(_HANDLER)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        with keeping_inputs(), _unwinding_on_sigterm():
            status = args.run(args) or 0
        with naming("-"):
            sys.stdout.flush()
    except BrokenPipeError:  # the reader has gone, as with `| head`
        _abandon_standard_output()
        return 141
    except KeyboardInterrupt:
        return 130
    except (PlainlyError, OSError) as error:
        print(f"{parser.prog}: error: {describe(error)}", file=sys.stderr)
        _abandon_standard_output()
        return 2
    return status


def add_command(
    commands: Subparsers, name: str, action: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    """Add a subcommand, described by the docstring of the function that runs it."""
    description = action.__doc__ or ""
    summary = description.partition("\n")[0].replace("%", "%%")  # argparse formats help, but not descriptions
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=description)
    parser.set_defaults(run=action)
    return parser


def at_least(minimum: float, kind: Callable[[str], Any] = int) -> Callable[[str], Any]:
    """An argparse type for a finite number with a lower bound."""

    def number(text: str) -> Any:
        value = kind(text)
        if not minimum <= value < math.inf:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}, not {text}")
        return value

    return number


def add_device_option(parser: argparse.ArgumentParser, default: str = "cpu") -> None:
    text = "cpu, cuda, cuda:1, mps and so on; auto is a GPU if there is one (default: %(default)s)"
    parser.add_argument("--device", default=default, help=text)


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Show a progress bar on standard error, when that is a terminal."""
    if not (sys.stderr.isatty() and leads()):
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total=total, description=description)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table whose first column is names and whose others are numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.MARKDOWN)
    for position, name in enumerate(header):
        table.add_column(name, justify="right" if position else "left")
    for row in rows:
        table.add_row(*row)
    # Wide enough never to fold a cell; no markup, since names come from users.
    Console(width=10_000, markup=False, emoji=False, highlight=False).print(table)
