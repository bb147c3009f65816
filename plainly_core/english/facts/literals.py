"""Text that must be copied letter for letter: code, addresses, paths, flags, formulas and the targets of links."""

import re
from functools import lru_cache

LITERAL = re.compile(
    r"`[^`]+`"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|\b(?:[a-z]{2,10}://|www\.)[^\s<>\"]*[^\s<>\".,;:!?')\]”’]"
    r"|(?<![\w.-])(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|uk)\b(?:/[^\s<>\"]*[^\s<>\".,;:!?')\]”’])?"
    r"|(?<=\])\((?:[^()\s]|\([^()\s]*\))+(?: \"[^\"]*\")?\)|(?<=\])\[[^\[\]]+\]"  # a link's target or label
    r"|(?<![^\s(\"'“‘=])(?:~?/|\.\.?/|[A-Za-z]:\\|\\\\)[\w./\\*~-]*[\w/*]"  # a path from a root
    r"|(?<![\w./\\-])[\w-]{2,}(?:[./\\][\w-]+)*\.(?:[a-z]{2,4}|[ch])\b"  # a file's name
    r"|(?<![^\s(\"'“‘])--?[A-Za-z][\w-]*(?:=\S*\w)?"  # a flag
    r"|\b[^\W_]+(?:_[^\W_]+)+\b"  # an identifier
    r"|\$(?![\s\d])[^$]{0,200}[^\s$]\$(?!\d)|\{\{?[^{}]{1,80}\}\}?"  # a formula, or a template's field
)


def literals(text: str) -> set[str]:
    return set(LITERAL.findall(text))


@lru_cache(maxsize=64)  # several checks in turn ask about one sentence
def without_literals(text: str) -> str:
    """So that the digits in an address are not read as a quantity, nor its parts as words."""
    return LITERAL.sub("_", text)


def term_pattern(term: str) -> str:
    """A regular expression for a term as whole words, however it is spaced and whichever apostrophe it has."""
    parts = (re.sub("['’]", "['’]", re.escape(part)) for part in term.split())
    return r"(?<!\w)" + r"\s+".join(parts) + r"(?!\w)"
