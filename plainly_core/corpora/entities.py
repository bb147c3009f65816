"""Finding the names and numbers in sentences, with spaCy."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from plainly_core.errors import PlainlyError, require
from plainly_core.method.placeholders import Span

# Dates and quantities stay as words, which can be simplified; only their digits are hidden.
_KINDS = {"PERSON": "PERSON", "ORG": "ORGANIZATION"}
_KINDS |= dict.fromkeys(["GPE", "LOC", "FAC"], "LOCATION")
_KINDS |= dict.fromkeys(["NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"], "MISC")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*(?:s|st|nd|rd|th)?")


def load_spacy(name: str, *, extra: str = "prepare", **options: Any) -> Any:
    spacy = require("spacy", extra=extra)
    try:
        return spacy.load(name, **options)
    except OSError as error:
        raise PlainlyError(
            f"the spaCy model {name} is not installed. Run `python -m spacy download {name}`, "
            f"or with conda, `conda install -c conda-forge spacy-model-{name}`"
        ) from error


def find_entities(texts: Iterable[str], model: str) -> Iterator[list[Span]]:
    """Yield the spans of each text's names, then those of its numbers."""
    for doc in load_spacy(model, enable=["ner"]).pipe(texts, batch_size=256):
        spans = []
        for entity in doc.ents:
            # The article and the possessive belong to the sentence's grammar, which the model must see.
            name = entity[entity[0].lower_ == "the" : len(entity) - (entity[-1].lower_ in ("'s", "’s"))]
            if entity.label_ in _KINDS and name.text != name.text.lower():
                spans.append((name.start_char, name.end_char, _KINDS[entity.label_]))
        yield spans + [(match.start(), match.end(), "NUMBER") for match in _NUMBER.finditer(doc.text)]
