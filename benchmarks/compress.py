"""`plainly compress` beside spaCy's parsing alone. Usage: python benchmarks/compress.py SENTENCES"""

import sys

from measure import measure

PARSE = """
import spacy, sys
for _ in spacy.load("en_core_web_sm").pipe(open(sys.argv[1], encoding="utf-8").read().splitlines(), batch_size=128):
    pass
"""

if __name__ == "__main__":
    peer, peer_memory = measure([sys.executable, "-c", PARSE, sys.argv[1]])
    ours, memory = measure([sys.executable, "-m", "plainly", "compress", "--lines", "-i", sys.argv[1]])
    print(
        f"parsing {peer:.1f} s, {peer_memory:.0f} MB; compress {ours:.1f} s, {memory:.0f} MB; ratio {ours / peer:.2f}"
    )
