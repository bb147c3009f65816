"""Our marks and labels hold a digest in the place of each public sentence. This finds the sentences again."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def digest(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:12]


def read_rows(prose: str, *paths: str) -> Iterator[dict[str, Any]]:
    """Each row of the JSONL files, with its "source" from the folder of prose. Model-written rows hold their own."""
    texts = (path.read_text(encoding="utf-8") for path in Path(prose).glob("*.txt"))
    sentences = {digest(line): line for text in texts for line in text.split("\n")}
    for path in paths:
        for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
            row = json.loads(line)
            if "source" not in row:
                if row["digest"] not in sentences:
                    raise SystemExit(f"{path}:{number}: no sentence in {prose} has the digest {row['digest']}")
                row["source"] = sentences[row["digest"]]
            yield row
