"""Usage: killer.py PACKAGE FOLDER ARGUMENT...

Run a command unbroken, and then kill it at 20 random moments and run it again. Each time FOLDER must end the same.
The runs are forked, so that the moments fall in the command's work and not in Python's start.
"""

import importlib
import multiprocessing
import random
import shutil
import sys
import time
from pathlib import Path

package, folder, *arguments = sys.argv[1:]
main = importlib.import_module(f"{package}.commands").main
if "train" in arguments:
    importlib.import_module("plainly.neural.training")._SECONDS_BETWEEN_SAVES = 0


def run(seconds=None):
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(main(arguments)))
    child.start()
    child.join(seconds)
    child.kill()
    child.join()
    return child.exitcode


def take_contents():
    # Torch's own format holds a random number.
    found = {path.name: path.suffix == ".pt" or path.read_bytes() for path in Path(folder).iterdir()}
    shutil.rmtree(folder)
    return found


assert main(arguments) == 0
expected = take_contents()
start = time.monotonic()
assert run() == 0
duration = time.monotonic() - start
assert take_contents() == expected
moments = random.Random(1)
killed = 0
while killed < 20:
    killed += run(moments.uniform(0, duration)) != 0
    assert run() == 0
    found = take_contents()
    assert found == expected, sorted(found)
