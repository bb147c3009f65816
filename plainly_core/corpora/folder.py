"""Where downloaded corpora are kept."""

import os
from pathlib import Path


def data_folder() -> Path:
    return Path(os.environ.get("PLAINLY_DATA") or "data")
