"""Print the directory to give to fairseq's --user-dir."""

from pathlib import Path

print(Path(__file__).resolve().parent)
