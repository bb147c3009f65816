"""What the self-contained HTML pages share. They only ever put users' text into text nodes."""

import json
from pathlib import Path
from typing import Any

from plainly_core.english.changes import find_changes

_FOLDER = Path(__file__).with_name("templates")


def embed(value: Any) -> str:
    """With no "<", the data cannot close the element that holds it."""
    return json.dumps(value).replace("<", "\\u003c")


def template(name: str) -> tuple[str, str]:
    """A page's text before and after its data."""
    page = "".join((_FOLDER / part).read_text(encoding="utf-8") for part in ("head.html", name))
    for part in ("page.css", "page.js", "plots.js"):
        page = page.replace(f"/* {part} */", (_FOLDER / part).read_text(encoding="utf-8"))
    before, _, after = page.partition("@DATA@")
    return before, after


def page(name: str, data: Any) -> str:
    return embed(data).join(template(name))


def runs(source: str, text: str) -> list[list[str]]:
    """The two sides as alternating runs: [same], [before, after], [same] and so on."""
    found, position = [], 0
    for edit in find_changes(source, text):
        found += [[source[position : edit.start]], [source[edit.start : edit.end], edit.after]]
        position = edit.end
    return [*found, [source[position:]]]
