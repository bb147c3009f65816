"""Telling what a file is from its first bytes, so that a message can say why it cannot be read."""

ZIP = b"PK\x03\x04"
_SAVE = "Save it as plain text"
_NOT_TEXT = {
    b"%PDF-": "this is a PDF file, not text. Export its text first, for example with pdftotext",
    ZIP: f"this is a zip archive, or an office file such as .xlsx or .odt, not text. {_SAVE} or CSV",
    b"\xd0\xcf\x11\xe0": f"this is an old or password-protected Word or Excel file, not text. {_SAVE}",
    b"{\\rtf": f"this is an RTF document. {_SAVE}",
    b"\x89PNG": "this is a PNG image, not text",
    b"\xff\xd8\xff": "this is a JPEG image, not text",
    b"BZh91AY": "this is packed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "this is packed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "this is packed with zstd. Unpack it, or use gzip",
}


def why_not_text(start: bytes) -> str | None:
    return next((cause for signature, cause in _NOT_TEXT.items() if start.startswith(signature)), None)
