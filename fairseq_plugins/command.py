"""fairseq owns the command line, so this is where the plugin's errors become plain messages."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from plainly_core.errors import PlainlyError, describe


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except (PlainlyError, OSError) as error:
        print(f"fairseq_plugins: error: {describe(error)}", file=sys.stderr)
        raise SystemExit(2) from error
