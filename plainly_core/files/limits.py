"""The sizes beyond which input is refused. Each is far above real use, so reaching one means a wrong file."""

from os import PathLike

from plainly_core.errors import InputError

LINE = 10_000_000  # characters in a line of any file
SENTENCE = 50_000  # characters in a source, candidate or reference that is scored
CANDIDATES = 10_000  # for one source


def check_sentence(text: str, path: str | PathLike[str], line: int) -> None:
    if len(text) > SENTENCE:
        raise InputError(path, f"a sentence of {len(text):,} characters is over the limit of {SENTENCE:,}", line)
