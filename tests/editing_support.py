"""Stand-ins for an engine, and small Word files, for the tests of documents."""

import io
import re
import zipfile

from plainly.documents.opening import encoded
from plainly.documents.places import with_places
from plainly_core.english.changes import Change

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def prose(document):
    return [place.source for _, places in with_places(document.passages()) for place in places]


def every_word(place):
    changes = (Change(*word.span(), f"{word[0]}x") for word in re.finditer(r"(?<![&\w])[A-Za-z]{2,}\b", place.source))
    return list(filter(place.allows, changes))


def rewritten(document, edit):
    """`edit` gives the changes to a sentence."""
    changes = [
        tuple(Change(place.start + c.start, place.start + c.end, c.after) for place in places for c in edit(place))
        for _, places in with_places(document.passages())
    ]
    return b"".join(encoded(document, changes, "test"))


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_file(body, *, main="word/document.xml", namespace=W, prologue="", footnotes=None):
    def links(kind, target):
        link = f'<Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{link}</Relationships>'

    names = f'xmlns:w="{namespace}" xmlns:m="urn:math" xmlns:mc="urn:compatibility"'
    parts = {
        "_rels/.rels": links("officeDocument", f"/{main}"),
        main: f"{prologue}<w:document {names}><w:body>{body}</w:body></w:document>",
        "word/media/picture.bin": "any bytes",
    }
    if footnotes:
        parts["word/_rels/document.xml.rels"] = links("footnotes", "notes.xml")
        parts["word/notes.xml"] = f"<w:footnotes {names}>{footnotes}</w:footnotes>"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def part(data, name="word/document.xml"):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)
