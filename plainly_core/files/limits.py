"""The sizes beyond which input is refused. Each is far above real use, so reaching one means a wrong file."""

from plainly_core.errors import InputError, StrPath

LINE = 10_000_000  # characters in a line of any file
SENTENCE = 50_000  # characters in a source, candidate or reference that is scored
CANDIDATES = 10_000  # for one source
ALIGNED = 20_000  # sentences in a document that is verified
DOCUMENT = 100_000_000  # bytes of a Word, HTML or CSV file, which is held whole; and of a Word file's unpacked XML
UNPACKED = 1_000_000_000  # bytes of all the parts of a Word file
PARAGRAPHS = 200_000  # in a Word file
TAGS = 10_000_000  # in a part of a Word file
PARAGRAPH = 1_000_000  # characters in a paragraph of a Word file
NESTING = 256  # elements inside each other; it is also libxml2's limit


def check_sentence(text: str, path: StrPath, line: int) -> None:
    if len(text) > SENTENCE:
        raise InputError(path, f"a sentence of {len(text):,} characters is over the limit of {SENTENCE:,}", line)
