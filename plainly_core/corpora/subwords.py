"""Byte-pair subwords, by subword-nmt, that leave placeholders whole."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr

from plainly_core.errors import InputError, StrPath, require
from plainly_core.files.textio import read_lines
from plainly_core.files.writing import write_lines
from plainly_core.method.placeholders import PLACEHOLDER


def _is_whole(token: str) -> bool:
    return token == "@-@" or bool(PLACEHOLDER.fullmatch(token))


def learn_codes(lines: Iterable[str], merges: int, path: StrPath) -> None:
    learn_bpe = require("subword_nmt.learn_bpe", extra="prepare").learn_bpe
    counts = Counter(token for line in lines for token in line.split() if not _is_whole(token))
    codes = io.StringIO()
    with redirect_stderr(io.StringIO()):  # its progress bar cannot be turned off
        learn_bpe([f"{token} {count}" for token, count in counts.items()], codes, merges, is_dict=True)
    write_lines(path, codes.getvalue().rstrip("\n").split("\n"))


def load_segmenter(path: StrPath) -> Callable[[str], str]:
    lines: Sequence[str] = read_lines(path)
    # subword-nmt exits the process on a bad line, so look first.
    for number, line in enumerate(lines, 1):
        if len(line.split(" ")) != 2:
            raise InputError(path, "expected subword-nmt codes: two pieces a line", number)
    if len(lines) < 2:
        raise InputError(path, "holds no subword merges; the corpus may be too small to learn any")
    bpe = require("subword_nmt.apply_bpe", extra="prepare").BPE(io.StringIO("\n".join(lines)))
    return lambda line: " ".join(token if _is_whole(token) else bpe.segment(token) for token in line.split())
