"""The neural engine: a pretrained encoder-decoder with a small adapter, and the search that runs it."""

ADAPTER_FILE = "adapter.safetensors"
