"""Self-contained HTML pages. Their scripts only ever put users' text into text nodes."""

from typing import Any

from plainly_core.english.changes import find_changes


def page(name: str, data: Any) -> str:
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader("plainly.web"), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {}  # keys keep their order
    return templates.get_template(name).render(data=data)


def runs(source: str, text: str) -> list[list[str]]:
    """The two sides as alternating runs: [same], [before, after], [same] and so on."""
    found = []
    position = 0
    for edit in find_changes(source, text):
        found += [[source[position : edit.start]], [source[edit.start : edit.end], edit.after]]
        position = edit.end
    return [*found, [source[position:]]]
