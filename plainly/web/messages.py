"""What the server takes and gives. The OpenAPI description is made from these."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from plainly.checking.findings import GRADE, MAX_WORDS, Finding
from plainly.checking.verifying import Pair
from plainly.documents.lines import split_lines
from plainly.documents.places import Place
from plainly.editing.consistency import Wordings
from plainly.editing.glossary import parse_glossary
from plainly.result import Sentence

LONGEST_TEXT = 1_000_000  # characters
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Terms(_Request):
    keep: list[str] = []
    glossary: dict[str, str] | str = Field({}, description="Terms and their wording, or the text of a glossary file")

    def wording(self) -> dict[str, str]:
        """A string is never a path: a request cannot name a file on this machine."""
        if isinstance(self.glossary, dict):
            return self.glossary
        return parse_glossary((line.rstrip("\r\n") for line in split_lines(self.glossary)), "the glossary")


class Editing(Terms):
    level: Literal["light", "medium", "strong"] = "medium"
    grade: float | None = None


class Simplify(Editing):
    text: Text
    lines: bool = False
    nbest: int = Field(1, ge=1, le=20)


class Simplified(BaseModel):
    text: str
    sentences: list[Sentence]


class Check(Terms):
    text: Text
    grade: float = GRADE
    max_words: int = MAX_WORDS


class Checked(BaseModel):
    findings: list[Finding]


class Verify(_Request):
    original: Text
    rewrite: Text
    lines: bool = False


class Verified(BaseModel):
    pairs: list[Pair]


class File(_Request):
    name: str
    data: Base64Bytes
    columns: list[str] = []


class Suggest(_Request):
    """The page keeps everything, so that the server can be restarted at any time."""

    places: list[Place] = Field(max_length=64)
    settings: Editing
    wordings: Wordings


class Typed(_Request):
    place: Place
    text: Annotated[str, Field(max_length=20_000)]


class Write(_Request):
    file: File
    accept: bool = False
    edits: dict[int, list[tuple[int, int, str]]]  # to the text of each passage
