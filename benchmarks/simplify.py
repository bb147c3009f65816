"""Sentences a second and peak memory. Usage: python benchmarks/simplify.py SENTENCES [OPTION...]"""

import sys
from pathlib import Path

from measure import measure

if __name__ == "__main__":
    count = len(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines())
    seconds, memory = measure([sys.executable, "-m", "plainly", "simplify", "--lines", "-i", *sys.argv[1:]])
    print(f"{count / seconds:.2f} sentences a second, start-up included; {memory:.0f} MB")
