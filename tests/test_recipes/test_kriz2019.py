import re

import pytest

from plainly_core.files.textio import read_lines
from plainly_core.method.placeholders import PLACEHOLDER
from support import ROOT, needs, needs_mxnet, shell

RUN = ROOT / "recipes" / "kriz2019" / "run.sh"
SYSTEMS = ["S2S", "S2S-Loss", "S2S-FA", "S2S-Cluster-FA", "S2S-Diverse-FA", "S2S-All-FAS", "S2S-All-FA"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("recipe") / "a folder"


def steps_run(result):
    return re.findall(r"^== (\S+)$", result.stderr, flags=re.MULTILINE)


@needs("fairseq", "kenlm", "gensim", "en_core_web_sm")
@pytest.mark.parametrize(
    "toolkit",
    ["fairseq", pytest.param("sockeye3", marks=needs("sockeye")), pytest.param("sockeye1", marks=needs_mxnet)],
)
def test_the_quick_recipe(work, toolkit):
    # The toolkits share a folder, so the stages that they have in common run once.
    tables = shell(RUN, "quick", "--toolkit", toolkit, "--work", work, cwd=work.parent).stdout
    assert re.findall(r"Table (\d)", tables) == ["1", "2", "4", "5"]
    table_4 = tables.partition("Table 4")[2].partition("Table 5")[0]
    sari = {name: float(score) for name, score in re.findall(r"\| (\S+) +\| +([\d.]+)", table_4)}
    assert read_lines(work / "nbest" / "plain-diverse.txt") != read_lines(work / "nbest" / "weighted-diverse.txt")
    for system in SYSTEMS:
        outputs = read_lines(work / "systems" / f"{system}.txt")
        assert len(outputs) == 16
        assert not any(map(PLACEHOLDER.search, outputs))
        assert sari[system] > sari["Complex"] + 10
    assert steps_run(shell(RUN, "quick", "--toolkit", toolkit, "--work", work, "--stages", "1 2 3 4 5 6")) == []
    if toolkit != "fairseq":
        return
    again = shell(RUN, "quick", "--work", work, "--delta", "0.5", "--stages", "1 2 3 4")
    assert steps_run(again) == ["nbest/plain-diverse.txt", "nbest/weighted-diverse.txt", "nbest/tuning.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "no such settings file"),
        (["quick", "--beam", "wide"], "BEAM must be a whole number"),
        (["quick", "--alpha"], "needs a value"),
        (["paper"], "set NEWSELA_PAIRS"),
    ],
)
def test_bad_arguments(tmp_path, arguments, message):
    assert message in shell(RUN, *arguments, status=2, cwd=tmp_path).stderr
