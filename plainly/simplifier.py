"""Simplifying running text."""

from collections.abc import Iterable
from itertools import islice

from plainly.documents.lines import split_lines
from plainly.documents.opening import text_document
from plainly.documents.places import with_places
from plainly.editing.consistency import Wordings
from plainly.editing.editor import Editor
from plainly.editing.engine import Engine
from plainly.editing.placing import changes_of, in_document
from plainly.editing.settings import Wording, make_settings
from plainly.result import Result
from plainly_core.errors import StrPath
from plainly_core.records import check_text


def simplify_text(editor: Editor, text: str, *, lines: bool = False) -> Result:
    check_text(text, "the text")
    document = text_document(split_lines(text), markdown=True, lines=lines)
    found = list(with_places(document.passages()))
    drafts = iter(editor.drafts([place for _, places in found for place in places]))
    wordings = Wordings()
    changes = []
    sentences = []
    for passage, places in found:
        settled = (Wordings() if lines else wordings).settle(islice(drafts, len(places)))
        changes.append(changes_of(draft.sentence for draft in settled))
        sentences += [in_document(passage, draft.sentence) for draft in settled]
    return Result(text, "".join(map(str, document.write(changes))), tuple(sentences))


class Simplifier:
    """Rewrites English text to be easier to read, on this machine. Models load when they are first needed.

    `level` is "light", "medium" or "strong". With `grade`, a sentence gets only the edits that it needs to reach it.
    No term in `keep` is lost. `glossary` is a file or a mapping from terms to preferred wording. `nbest` above 1 also
    gives up to `nbest - 1` alternatives for each sentence. `model` is a folder from `plainly train`. `engine` is
    "neural" or "tree", by default the one that the model is for; or "llm", which sends the text to `endpoint` and
    asks for the model named `model`. `backbone` is a folder or a hub name to use in place of the one that a neural
    model names. `device` is "cpu", "cuda" and so on, or "auto" for a GPU if there is one. Threads may share one.
    """

    def __init__(
        self,
        *,
        level: str = "medium",
        grade: float | None = None,
        keep: Iterable[str] = (),
        glossary: Wording = None,
        nbest: int = 1,
        engine: str | None = None,
        model: StrPath | None = None,
        backbone: str | None = None,
        endpoint: str | None = None,
        device: str = "cpu",
    ) -> None:
        settings = make_settings(level, keep=keep, glossary=glossary, nbest=nbest, grade=grade)
        self._editor = Editor(
            Engine(engine, model=model, backbone=backbone, endpoint=endpoint, device=device), settings
        )

    def simplify(self, text: str, *, lines: bool = False) -> Result:
        """Simplify the prose of text or Markdown, and keep all else. With `lines`, each line is taken by itself."""
        return simplify_text(self._editor, text, lines=lines)
