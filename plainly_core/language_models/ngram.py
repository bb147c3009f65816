"""KenLM n-gram models: training them, and scoring with them."""

import math
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from plainly_core.english.tokens import tokens
from plainly_core.errors import InputError, PlainlyError, StrPath, require
from plainly_core.files.writing import replacing, write_lines
from plainly_core.language_models.lmplz import find_tools

# KenLM forgets the context at an unknown word, which can make nonsense outscore real words.
_UNKNOWN_CEILING, _UNKNOWN_PENALTY = -7.0, 1.0  # log10


def _normalise(sentence: str) -> str:
    return " ".join(tokens(sentence.lower()))


class NgramModel:
    def __init__(self, path: StrPath) -> None:
        kenlm = require("kenlm", extra="kenlm")
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(str(path), config)
        except (OSError, UnicodeError) as error:
            raise InputError(path, "KenLM cannot read this; it is damaged, or not a language model") from error

    def log_perplexity(self, sentences: Sequence[str]) -> list[float]:
        results = []
        for sentence in sentences:
            scores = [
                min(score - _UNKNOWN_PENALTY, _UNKNOWN_CEILING) if unknown else score
                for score, _, unknown in self._model.full_scores(_normalise(sentence))
            ]
            results.append(-math.log(10) * sum(scores) / len(scores))
        return results


def train_ngram_model(sentences: Iterable[str], path: StrPath, *, order: int = 5) -> None:
    """Estimate a Kneser-Ney model of lower-cased text, and store it in KenLM's binary form."""
    lmplz, build_binary = find_tools()
    # Beside the output and not in /tmp, which is often too small for a large corpus's counts.
    with replacing(path) as binary, tempfile.TemporaryDirectory(dir=binary.parent) as scratch:
        text = Path(scratch, "text")
        arpa = Path(scratch, "arpa")
        write_lines(text, map(_normalise, sentences))
        # The fallback applies only where a small corpus has too few counts to estimate the discounts.
        options = ["--order", str(order), "--memory", "1G", "--discount_fallback", "--temp_prefix", scratch]
        for command in ([lmplz, *options, "--text", text, "--arpa", arpa], [build_binary, "trie", arpa, binary]):
            result = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
            if result.returncode:
                raise PlainlyError(f"{command[0]} failed: {' '.join(result.stderr.splitlines()[-3:])}")
