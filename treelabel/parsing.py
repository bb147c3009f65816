"""Getting trees: from spaCy, or from a CoNLL-U file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from plainly_core.corpora.entities import load_spacy
from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import iter_lines
from treelabel.tree import ROOT, Token, Tree

DEFAULT_MODEL = "en_core_web_sm"


class Parser:
    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._nlp = load_spacy(model, extra="tree")

    def split(self, text: str) -> list[str]:
        """Lower-case tokens, as the parser would make them."""
        return [token.lower_.replace("’", "'") for token in self._nlp.make_doc(text) if not token.is_space]

    def parse(self, sentences: Iterable[str]) -> Iterator[Tree]:
        """One tree for each sentence. White space between tokens is kept as it is, and never becomes a token."""
        pairs = ((" ".join(sentence.split()), sentence) for sentence in sentences)
        for doc, sentence in self._nlp.pipe(pairs, as_tuples=True, batch_size=128):
            yield _from_doc(doc, sentence.strip())


def _from_doc(doc: Any, sentence: str) -> Tree:
    tokens = []
    position = 0
    for token in doc:
        start = position = position + len(token)
        while position < len(sentence) and sentence[position].isspace():
            position += 1
        head = ROOT if token.head.i == token.i else token.head.i
        space = sentence[start:position]
        tokens.append(
            Token(token.text, space, token.lemma_.lower(), token.pos_, token.tag_, token.dep_, head, token.ent_type_)
        )
    return Tree(tuple(tokens))


def _from_rows(rows: Sequence[tuple[int, list[str]]], path: StrPath) -> Tree:
    tokens: list[Token] = []
    joined_until = 0
    space_after_joined = " "
    words = sum(cells[0].isdecimal() for _, cells in rows)
    for number, cells in rows:
        if len(cells) != 10:
            raise InputError(path, f"expected CoNLL-U's 10 tab-separated columns, found {len(cells)}", number)
        word_id, text, lemma, pos, tag, _, head, relation, _, misc = cells
        notes = dict(item.partition("=")[::2] for item in misc.split("|"))
        space = "" if notes.get("SpaceAfter") == "No" else " "
        if word_id.partition("-")[2].isdecimal():  # "don't", whose parts follow
            joined_until = int(word_id.partition("-")[2])
            space_after_joined = space
        elif "." not in word_id:  # an empty node has no text
            if word_id != str(len(tokens) + 1) or not head.isdecimal() or int(head) > words or not text:
                raise InputError(path, f"expected word {len(tokens) + 1}, with a head from 0 to {words}", number)
            if int(word_id) <= joined_until:
                space = space_after_joined if int(word_id) == joined_until else ""
            entity = notes.get("NER", "O").rpartition("-")[2]
            relation = "ROOT" if head == "0" else relation
            tokens.append(
                Token(text, space, lemma.lower(), pos, tag, relation, int(head) - 1, "" if entity == "O" else entity)
            )
    tree = Tree(tuple(tokens))
    if len(tree.order) != len(tokens):
        raise InputError(path, "the heads of this sentence form a cycle", rows[0][0])
    return tree


def read_conllu(path: StrPath) -> Iterator[Tree]:
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate(chain(iter_lines(path), [""]), 1):
        if line.strip() and not line.startswith("#"):
            rows.append((number, [cell.strip() for cell in line.split("\t")]))
        elif rows and not line.strip():
            yield _from_rows(rows, path)
            rows = []
