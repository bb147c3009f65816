"""Reading articles that were rewritten at several levels: Newsela and OneStopEnglish."""

import re
from pathlib import Path

from plainly_core.corpora.pairs import newsela_level
from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import iter_lines

_ONESTOP_LEVELS = ("ele", "int", "adv")


def _level(name: str) -> int | None:
    if match := re.search(r"\.en\.(\d)\.txt$", name):
        return newsela_level(int(match[1]))
    if match := re.search(r"-(ele|int|adv)\.txt$", name):
        return _ONESTOP_LEVELS.index(match[1])
    return None


def read_articles(folder: StrPath) -> dict[int, list[str]]:
    """The paragraphs of each level, 0 being the easiest."""
    levels: dict[int, list[str]] = {}
    for path in sorted(Path(folder).rglob("*.txt")):
        level = _level(path.name)
        if level is not None:
            paragraphs = [line.strip() for line in iter_lines(path) if line.strip()]
            # OneStopEnglish's middle level opens with its own name, which a model would learn.
            labelled = paragraphs[:1] == ["Intermediate"]
            levels.setdefault(level, []).extend(paragraphs[labelled:])
    if not levels:
        raise InputError(
            folder, "no articles here named like Newsela's (NAME.en.0.txt) or OneStopEnglish's (NAME-ele.txt)"
        )
    return dict(sorted(levels.items()))
