"""Text that must be copied letter for letter: code, web addresses and e-mail addresses."""

import re

LITERAL = re.compile(
    r"`[^`]+`"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|\b(?:[a-z]{2,10}://|www\.)[^\s<>\"]*[^\s<>\".,;:!?')\]”’]"
    r"|(?<![\w.-])(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|uk)\b(?:/[^\s<>\"]*[^\s<>\".,;:!?')\]”’])?"
)


def literals(text: str) -> set[str]:
    return set(LITERAL.findall(text))


def without_literals(text: str) -> str:
    """So that the digits in an address are not read as a quantity, nor its parts as words."""
    return LITERAL.sub("_", text)


def term_pattern(term: str) -> str:
    """A regular expression for a term as whole words, however it is spaced and whichever apostrophe it has."""
    parts = (re.sub("['’]", "['’]", re.escape(part)) for part in term.split())
    return r"(?<!\w)" + r"\s+".join(parts) + r"(?!\w)"
