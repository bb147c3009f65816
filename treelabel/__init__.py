"""Text simplification as tree labelling (Bingel and Søgaard 2016). Internal: use it through `plainly`."""

from pathlib import Path

__all__: list[str] = []

BUNDLED = Path(__file__).with_name("models")
CRF_FILE = "crf.safetensors"
