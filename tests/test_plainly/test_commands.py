import re
import sys

import pytest

import plainly.commands
import rerank.commands
from plainly_core.method.loss_weights import read_complexities
from support import SAMPLE, shell


def scores(result):
    return [float(line.split("\t")[1]) if line else None for line in result.lines]


def test_word_complexity_keeps_its_lines(write, plainly_cli):
    result = plainly_cli("complexity", "words", "-i", write("w", ["dog", "", "proliferation"]))
    easy, blank, hard = scores(result)
    assert result.lines[0].startswith("dog\t")
    assert 0 <= easy < 0.5 < 1.5 < hard <= 4
    assert blank is None


def test_sentence_complexity(write, plainly_cli):
    sentences = ["The dog is big.", "Epistemological disputes notwithstanding, the ordinance was promulgated."]
    easy, hard = scores(plainly_cli("complexity", "sentences", "-i", write("s", sentences)))
    assert easy + 1 < hard


def test_standard_input():
    assert shell("plainly", "complexity", "words", input="dog\n").stdout.startswith("dog\t0.")


def test_weights_lists_content_words_only(write, plainly_cli, tmp_path):
    text = write("t", ["The dog met PERSON@1 in Paris .", "An enormous, well-known dog ran 12 miles."])
    plainly_cli("weights", text, "-o", tmp_path / "w")
    assert (tmp_path / "w").read_text().startswith("# plainly-weights version 1\n")
    weights = read_complexities(tmp_path / "w")
    assert set(weights) == {"dog", "met", "enormous", "well", "known", "well-known", "ran", "miles"}
    assert weights["dog"] < weights["enormous"]


def test_weights_refuses_subwords(write, plainly_cli):
    assert "line 2: this text is in subwords" in plainly_cli("weights", write("t", ["a", "do@@ g"]), status=2).err


@pytest.mark.parametrize(
    ("model", "unit", "options", "row", "items"),
    [
        ("word-complexity", "words", [], "LinReg", ["big", "enormous"]),
        ("sentence-complexity", "sentences", ["--epochs", 2], "CNN", ["He got a big car.", "He obtained a vessel."]),
    ],
)
def test_train_then_use(write, plainly_cli, tmp_path, model, unit, options, row, items):
    levels = ["--levels", SAMPLE / "train.simple", SAMPLE / "train.complex"]
    assert row in plainly_cli("train", model, *levels, *options, "-o", tmp_path / "m").out
    easy, hard = scores(plainly_cli("complexity", unit, "--model", tmp_path / "m", "-i", write("i", items)))
    assert easy < hard


def test_a_missing_file_is_one_plain_message(plainly_cli):
    assert plainly_cli("weights", "nowhere", status=2).err == "plainly: error: nowhere: No such file or directory\n"


def test_help_and_the_core_load_no_heavy_library():
    program = """
import importlib, pkgutil, sys
import plainly.commands, plainly_core, rerank.commands
for module in pkgutil.walk_packages(plainly_core.__path__, "plainly_core."):
    if not {"sibling", "cnn", "networks"} & set(module.name.split(".")):
        importlib.import_module(module.name)
print(*{"torch", "sklearn", "transformers", "spacy", "gensim", "sacrebleu", "wordfreq", "rich"} & set(sys.modules))
"""
    assert shell(sys.executable, "-c", program).stdout == "\n"


@pytest.mark.parametrize("program", ["plainly", "plainly-rerank"])
def test_every_command_prints_its_help(program, capsys):
    main = plainly.commands.main if program == "plainly" else rerank.commands.main
    waiting, seen = [[]], []
    while waiting:
        seen.append(words := waiting.pop())
        with pytest.raises(SystemExit, match="0"):
            main([*words, "--help"])
        text = capsys.readouterr().out
        assert text.startswith(" ".join(["usage:", program, *words]))
        assert "%%" not in text
        waiting += [[*words, name] for name in re.findall(r"^    ([a-z-]+)", text, re.MULTILINE)]
    assert len(seen) == {"plainly": 20, "plainly-rerank": 4}[program]
