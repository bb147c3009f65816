"""Reading word vectors: GloVe and word2vec text, word2vec binary, or those of an installed spaCy model."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import numpy as np

from plainly_core.corpora.entities import load_spacy
from plainly_core.errors import InputError, StrPath
from plainly_core.files.textio import decode_lines, open_bytes

Vectors = dict[str, np.ndarray]


def _iter_text(path: StrPath) -> Iterator[tuple[str, np.ndarray]]:
    size = 0
    # Published files hold "words" with broken UTF-8, control characters and spaces. Bytes split at ASCII spaces only.
    with open_bytes(path) as stream:
        for number, line in enumerate(decode_lines(stream, path, lenient=True), 1):
            fields = line.encode().split()
            if number == 1 and len(fields) == 2 and all(field.isdigit() for field in fields):
                size = int(fields[1])
            elif fields:
                size = size or len(fields) - 1
                try:
                    with np.errstate(over="ignore"):
                        vector = np.array(fields[-size:], dtype=np.float32)
                except ValueError:
                    vector = np.array([np.nan])
                if not 0 < size < len(fields) or not np.isfinite(vector).all():
                    raise InputError(path, f"expected a word and {size or 'some'} numbers", number)
                yield b" ".join(fields[:-size]).decode(), vector


def _iter_binary(path: StrPath) -> Iterator[tuple[str, np.ndarray]]:
    with open_bytes(path) as stream:
        header = stream.readline().split()
        if len(header) != 2 or not all(field.isdigit() for field in header):
            raise InputError(path, "a binary word2vec file starts with its number of words and their size", 1)
        count, size = map(int, header)
        for position in range(count):
            word = bytearray()
            while (byte := stream.read(1)) not in (b" ", b""):
                word += byte
            data = stream.read(4 * size)
            if len(data) < 4 * size:
                raise InputError(path, f"cut short after {position} of {count} words")
            yield word.strip().decode(errors="replace"), np.frombuffer(data, dtype="<f4")


def _iter_spacy(name: str) -> Iterator[tuple[str, np.ndarray]]:
    vocab = load_spacy(name).vocab
    for key, row in vocab.vectors.key2row.items():
        yield vocab.strings[key], vocab.vectors.data[row]


def iter_vectors(path: StrPath) -> Iterator[tuple[str, np.ndarray]]:
    """Yield words and vectors in the file's order. A name with `.bin` is binary; `spacy:NAME` is a model."""
    if str(path).startswith("spacy:"):
        return _iter_spacy(str(path).removeprefix("spacy:"))
    return _iter_binary(path) if ".bin" in Path(path).suffixes else _iter_text(path)


def read_vectors(path: StrPath, wanted: Container[str]) -> Vectors:
    """The vectors of the wanted words. A lower-case word missing from the file takes its first cased form's."""
    vectors: Vectors = {}
    for word, vector in iter_vectors(path):
        if word in wanted:
            vectors[word] = vector
        if word.lower() in wanted:
            vectors.setdefault(word.lower(), vector)
    if not vectors:
        raise InputError(path, "holds a vector for none of the words needed")
    return vectors


def embedding_rows(path: StrPath, symbols: Sequence[str], size: int, remedy: str) -> dict[int, np.ndarray]:
    """Vectors for a model's embedding table, by row. A word with no vector takes its lower-case form's, if any.

    `remedy` says how to make the table fit vectors of `{size}` dimensions.
    """
    vectors = read_vectors(path, {form for symbol in symbols for form in (symbol, symbol.lower())})
    if (found := len(next(iter(vectors.values())))) != size:
        raise InputError(
            path, f"the vectors have {found} dimensions and the embeddings {size}. {remedy.format(size=found)}"
        )
    forms = {row: symbol if symbol in vectors else symbol.lower() for row, symbol in enumerate(symbols)}
    return {row: vectors[form] for row, form in forms.items() if form in vectors}
