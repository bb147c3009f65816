"""From a toolkit's n-best file to clean records that line up with the sources."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from plainly_core import placeholders
from plainly_core.errors import InputError, PlainlyError
from plainly_core.records import Record
from plainly_core.textio import StrPath, read_lines
from plainly_core.tokens import moses_detokenize, remove_subword_marks
from rerank.formats import FORMATS, PARSERS, Entry, detect_format, parse_plain

logger = logging.getLogger(__name__)


def _parse(path: StrPath, input_format: str, sources: Sequence[str] | None, size: int | None) -> list[Entry]:
    if input_format not in ("auto", *FORMATS):
        raise PlainlyError(f"unknown format {input_format!r}; choose from auto, {', '.join(FORMATS)}")
    lines = read_lines(path)
    if not lines:
        return []
    if input_format == "auto":
        input_format = detect_format(lines)
    if input_format != "plain":
        return PARSERS[input_format](lines, path)
    if not sources:
        raise InputError(path, "this looks like plain lines of candidates, which need their sources: give --source")
    if size is None:
        size, extra = divmod(len(lines), len(sources))
        if extra:
            raise InputError(path, f"{len(lines)} lines cannot be shared equally among {len(sources)} sources")
        logger.info("%s: taking %d lines for each source (--nbest-size checks this)", path, size)
    return parse_plain(lines, path, size)


def _clean(entry: Entry, source: str, table: Mapping[str, str] | None, detokenize: bool) -> Record:
    def tidy(text: str) -> str:
        text = remove_subword_marks(text)
        return moses_detokenize(text) if detokenize else text

    source = tidy(source)
    candidates = [replace(candidate, text=tidy(candidate.text)) for candidate in entry.candidates]
    if table is not None:
        if all(name in source for name in table):  # otherwise this is the original sentence already
            source = placeholders.restore(source, table) or source
        candidates = [replace(c, text=placeholders.restore(c.text, table) or "") for c in candidates]
    return Record(source, tuple(candidates), entry.id)


def read_nbest(
    path: StrPath,
    *,
    source: StrPath | None = None,
    input_format: str = "auto",
    nbest_size: int | None = None,
    entities: StrPath | None = None,
    detokenize: bool = False,
) -> list[Record]:
    """Read an n-best list: one record for each source, in input order, without subword marks.

    `source` is a file with one source a line; it takes the place of any sources in the list. `entities` is the file
    from `plainly data prepare` that restores placeholders; a candidate with one that its source lacks is emptied.
    A list that does not line up with its sources raises `PlainlyError`.
    """
    sources = None if source is None else read_lines(source)
    entries = _parse(path, input_format, sources, nbest_size)
    if not entries:
        raise InputError(path, "holds no candidates. Did decoding fail, or is --input-format wrong?")
    tables = None if entities is None else list(placeholders.iter_tables(entities))
    for name, lines in ((source, sources), (entities, tables)):
        if lines is not None and len(lines) != len(entries):
            raise InputError(str(name), f"has {len(lines)} lines, but {path} has candidates for {len(entries)} sources")
    records = []
    for position, entry in enumerate(entries):
        text = entry.source if sources is None else sources[position]
        if text is None:
            raise InputError(path, "this list does not include its sources: give --source", entry.line)
        if text.strip() and not entry.candidates:
            raise InputError(path, f"source {position + 1} has no candidates", entry.line)
        records.append(_clean(entry, text, tables[position] if tables else None, detokenize))
    return records
