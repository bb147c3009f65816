"""From a toolkit's n-best file to clean records that line up with the sources."""

import html
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, repeat

from plainly_core.english.tokens import moses_detokenize, remove_subword_marks
from plainly_core.errors import InputError, PlainlyError, StrPath
from plainly_core.files import limits
from plainly_core.files.spool import Spool, trimmed
from plainly_core.files.textio import iter_lines, iter_sentences
from plainly_core.method import placeholders
from plainly_core.records import Record
from rerank.nbest.entries import Entries, Entry
from rerank.nbest.formats import FORMATS, PARSERS, detect_format, parse_plain

logger = logging.getLogger(__name__)

_LINES_TO_DETECT = 1000  # fairseq's first row may follow a long log
_ESCAPE = re.compile(r"&(?:amp|lt|gt|apos|quot|#91|#93|#124);")  # by the Moses tokeniser
_IDS = re.compile(r"\d+(?: \d+){2,}")


def _parse(path: StrPath, input_format: str, sources: Spool[str] | None, size: int | None) -> Entries:
    if input_format not in ("auto", *FORMATS):
        raise PlainlyError(f"unknown format {input_format!r}; choose from auto, {', '.join(FORMATS)}")
    rest = iter_lines(path)
    top = list(islice(rest, _LINES_TO_DETECT))
    if not top:
        return lambda: iter([])
    if input_format == "auto":
        input_format = detect_format(top)
    if input_format != "plain":
        return PARSERS[input_format](chain(top, rest), path)
    if not sources:
        raise InputError(path, "this looks like plain lines of candidates, which need their sources: give --source")
    lines = Spool(chain(top, rest))
    source_count = len(sources)
    if len(lines) != source_count * (size or len(lines) // source_count):
        lines = trimmed(lines, source_count * (size or 0))
        source_count = len(trimmed(sources, 1))
    if size is None:
        size, extra = divmod(len(lines), source_count)
        if extra:
            raise InputError(path, f"{len(lines)} lines cannot be shared equally among {source_count} sources")
        logger.info("%s: taking %d lines for each source (--nbest-size checks this)", path, size)
    return parse_plain(lines, path, size)


def _clean(entry: Entry, source: str, table: Mapping[str, str] | None, detokenize: bool) -> Record:
    def tidy(text: str) -> str:
        text = remove_subword_marks(text)
        return moses_detokenize(_ESCAPE.sub(lambda found: html.unescape(found[0]), text)) if detokenize else text

    source = tidy(source)
    candidates = [replace(candidate, text=tidy(candidate.text)) for candidate in entry.candidates]
    if table is not None:
        if all(name in source for name in table):  # otherwise this is the original sentence already
            source = placeholders.restore(source, table) or source
        candidates = [replace(c, text=placeholders.restore(c.text, table) or "") for c in candidates]
    return Record(source, tuple(candidates), entry.id)


class NBest:
    """A list that has been checked from end to end and waits on disk. Iterating over it gives its records."""

    def __init__(
        self,
        path: StrPath,
        *,
        source: StrPath | None,
        input_format: str,
        nbest_size: int | None,
        entities: StrPath | None,
        detokenize: bool,
    ) -> None:
        self._sources = None if source is None else Spool(iter_sentences(source))
        self._entries = _parse(path, input_format, self._sources, nbest_size)
        self._length = sum(1 for _ in self._entries())
        self._detokenize = detokenize
        if not self._length:
            raise InputError(path, "holds no candidates. Did decoding fail, or is --input-format wrong?")
        self._sources = self._sources and trimmed(self._sources, self._length)
        self._tables = None if entities is None else Spool(placeholders.iter_tables(entities))
        for name, lines in ((source, self._sources), (entities, self._tables)):
            if lines is not None and len(lines) != len(self):
                raise InputError(
                    str(name), f"has {len(lines)} lines, but {path} has candidates for {len(self)} sources"
                )
        for position, (entry, text) in enumerate(self._with_sources(), 1):
            if text is None:
                raise InputError(path, "this list does not include its sources: give --source", entry.line)
            limits.check_sentence(text, path, entry.line)
            if position == 1 and entry.candidates and all(_IDS.fullmatch(c.text) for c in entry.candidates):
                cause = "the candidates are token ids, not text. Decode with --bpe gpt2, so that fairseq writes words"
                raise InputError(path, cause, entry.line)
            if text.strip() and not entry.candidates:
                raise InputError(path, f"source {position} has no candidates", entry.line)

    def _with_sources(self) -> Iterator[tuple[Entry, str | None]]:
        if self._sources is None:
            return ((entry, entry.source) for entry in self._entries())
        return zip(self._entries(), self._sources, strict=True)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Record]:
        for (entry, text), table in zip(self._with_sources(), self._tables or repeat(None), strict=False):
            yield _clean(entry, text or "", table, self._detokenize)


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
    nbest = NBest(
        path, source=source, input_format=input_format, nbest_size=nbest_size, entities=entities, detokenize=detokenize
    )
    return list(nbest)
