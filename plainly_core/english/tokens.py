"""Splitting text into tokens and joining it again."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

_PLAIN_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "\u00ad": "", "\u200b": ""})
_TOKEN = re.compile(r"'(?:s|t|re|ve|ll|d|m)\b|\d+(?:[.,]\d+)+|\w+|[^\w\s]", re.IGNORECASE)
_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:['-]\w+)*")
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TREEBANK |= {"``": '"', "''": '"', "`": "'", "--": "–"}
_LOOKS_TOKENISED = re.compile(r" [,.;](?: |$)|-[LR][RSC]B-| 's ")


def plain_typography(text: str) -> str:
    """Straighten quotes and reduce all white space to single spaces."""
    return " ".join(text.translate(_PLAIN_TYPOGRAPHY).split())


def tokens(text: str) -> list[str]:
    """Words and punctuation marks. Raw and already tokenised text give nearly the same result."""
    return _TOKEN.findall(text.translate(_PLAIN_TYPOGRAPHY))


def words(text: str) -> list[str]:
    """Words as a reader counts them: no punctuation, with "don't" and "well-known" whole."""
    return _WORD.findall(text.translate(_PLAIN_TYPOGRAPHY))


@cache
def _moses() -> tuple[Any, Any]:
    from sacremoses import MosesDetokenizer, MosesTokenizer

    return MosesTokenizer("en"), MosesDetokenizer("en")


def moses_tokenize(text: str) -> str:
    """Tokenise for a translation toolkit. Hyphens within words become `@-@`."""
    return _moses()[0].tokenize(plain_typography(text), aggressive_dash_splits=True, escape=False, return_str=True)


def moses_detokenize(text: str) -> str:
    return _moses()[1].detokenize(text.split(), unescape=False)


def untokenize(text: str) -> str:
    """Turn Penn Treebank tokens (`-LRB-`, `do n't`) back into ordinary text; leave ordinary text alone."""
    if not _LOOKS_TOKENISED.search(text):
        return text
    joined = " ".join(_TREEBANK.get(token, token) for token in text.split())
    return moses_detokenize(joined.replace(" n't", "n't").replace("\\/", "/"))


def remove_subword_marks(text: str) -> str:
    """Join `@@ ` (subword-nmt) or `▁` (SentencePiece) pieces into words."""
    if "▁" in text:
        return text.replace(" ", "").replace("▁", " ").strip()
    return text.replace("@@ ", "").removesuffix("@@")


def group_pieces(pieces: Sequence[str], *, sentencepiece: bool) -> list[tuple[str, int]]:
    """Rebuild words from subword pieces: each word, with the number of pieces that it took."""
    groups: list[tuple[str, int]] = []
    for position, piece in enumerate(pieces):
        if sentencepiece:
            # SentencePiece reads raw text, so punctuation follows a word with no mark between them.
            text = piece.removeprefix("▁")
            continues = position > 0 and text == piece and text[:1].isalnum() and groups[-1][0][-1:].isalnum()
        else:
            text = piece.removesuffix("@@")
            continues = position > 0 and pieces[position - 1].endswith("@@")
        if continues:
            groups[-1] = (groups[-1][0] + text, groups[-1][1] + 1)
        else:
            groups.append((text, 1))
    return groups
