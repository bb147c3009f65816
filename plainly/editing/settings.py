"""What a user asks of the editing."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike

from plainly.editing.glossary import Glossary, Terms, read_glossary
from plainly.editing.levels import LEVELS, Level
from plainly_core.errors import PlainlyError, StrPath
from plainly_core.records import is_number, is_text
from rerank.guards.rules import check_level

Wording = StrPath | Mapping[str, str] | None


@dataclass(frozen=True)
class Settings:
    level: Level
    glossary: Glossary
    keep: Terms
    versions: int = 1
    grade: float | None = None


def check_grade(grade: float | None) -> None:
    if grade is not None and not (is_number(grade) and 0 <= grade < math.inf):
        raise PlainlyError(f"grade must be a number, 0 or more, not {grade!r:.40}")


def terms_from(keep: Iterable[str], glossary: Wording) -> tuple[list[str], dict[str, str]]:
    if not isinstance(keep, Iterable) or not isinstance(glossary, Mapping | str | PathLike | None):
        raise PlainlyError("keep is a list of terms, and glossary a file or a mapping")
    wording = glossary if isinstance(glossary, Mapping) else read_glossary(glossary) if glossary else {}
    kept = [keep] if isinstance(keep, str) else list(keep)
    if not all(map(is_text, [*kept, *wording, *wording.values()])):
        raise PlainlyError("the terms in keep and glossary must be strings")
    return [term for term in kept if term.strip()], dict(wording)


def make_settings(
    level: str = "medium",
    *,
    keep: Iterable[str] = (),
    glossary: Wording = None,
    nbest: int = 1,
    grade: float | None = None,
) -> Settings:
    check_level(level)
    check_grade(grade)
    if not isinstance(nbest, int) or nbest < 1:
        raise PlainlyError(f"nbest must be 1 or more, not {nbest}")
    kept, wording = terms_from(keep, glossary)
    replacing = Glossary({**wording, **{term: term for term in kept}})
    return Settings(LEVELS[level], replacing, Terms([*kept, *wording.values()], any_case=True), nbest, grade)
