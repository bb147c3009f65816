"""Edits from the built-in list of plain wording. None is right in every context."""

from plainly.editing.glossary import Glossary, read_glossary
from plainly.editing.levels import Level
from plainly.editing.proposal import Proposal
from plainly.proposers import BUNDLED
from plainly_core.english.changes import find_changes, splice


class WordingProposer:
    def __init__(self) -> None:
        self._list = Glossary(read_glossary(BUNDLED / "plain-wording.tsv"))

    def fits(self, sentence: str) -> bool:
        return True

    def __call__(self, sentence: str, level: Level) -> list[Proposal]:
        rewrites = (splice(sentence, [change]) for change in self._list.changes(sentence))
        return [Proposal(find_changes(sentence, rewrite), "wording") for rewrite in rewrites if rewrite != sentence]
