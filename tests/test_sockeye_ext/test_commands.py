"""Both Sockeyes through their real commands, on a corpus where "big" and "enormous" are equally frequent."""

import math
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

import pytest

from plainly_core.errors import PlainlyError
from rerank import read_nbest
from sockeye_ext.command import stack_for
from support import MXNET_PYTHON, needs, needs_mxnet, shell

SOURCES = [f"{who} saw a large {noun}" for who, noun in product(["we", "PERSON@1"], ["dog", "ship"])]
COMMON = "--use-cpu --num-layers 1 --num-embed 24 --max-seq-len 8 --no-bucketing --batch-type sentence --batch-size 8"
COMMON += " --label-smoothing 0 --initial-learning-rate 0.01 --decode-and-evaluate 0 --shared-vocab"
TRANSFORMER = "--transformer-model-size 24 --transformer-attention-heads 2 --transformer-feed-forward-num-hidden 24"
TRANSFORMER += "".join(f" --transformer-dropout-{part} 0" for part in ("act", "attention", "prepost"))
LSTM = "--encoder rnn --decoder rnn --rnn-num-hidden 24 --rnn-attention-type dot --rnn-decoder-hidden-dropout 0"


@dataclass(frozen=True)
class Sockeye:
    python: str
    architecture: str
    work: Path

    def train(self, name, *options, updates=200, interval=200, package="sockeye_ext", status=0):
        data = ["-s", self.work / "src", "-t", self.work / "tgt", "-vs", self.work / "src", "-vt", self.work / "tgt"]
        limits = ["--max-updates", updates, "--checkpoint-interval", interval, "-o", self.work / name]
        command = [self.python, "-m", f"{package}.train", *data, *COMMON.split(), *self.architecture.split()]
        return shell(*command, *limits, *options, status=status)

    def weighted(self, *options):
        return ["--complexity-weights", self.work / "weights", *options]

    def translate(self, name, *options, package="sockeye_ext", batch=4):
        search = ["--beam-size", 5, "--nbest-size", 5, "--batch-size", batch, "--length-penalty-alpha", 0]
        files = ["-m", self.work / name, "-i", self.work / "test", "-o", self.work / "nbest", "--output-type", "json"]
        shell(self.python, "-m", f"{package}.translate", "--use-cpu", *search, *files, *options)
        records = read_nbest(self.work / "nbest", source=self.work / "test")
        return [[(c.text, pytest.approx(c.score, abs=1e-4)) for c in record.candidates] for record in records]

    def perplexities(self, name):
        rows = (self.work / name / "metrics").read_text().splitlines()
        return [float(field.partition("=")[2]) for row in rows for field in row.split() if "perplexity-val" in field]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((sys.executable, TRANSFORMER), id="sockeye3", marks=needs("sockeye")),
        pytest.param((MXNET_PYTHON, LSTM), id="sockeye1", marks=needs_mxnet),
    ],
)
def sockeye(request, tmp_path_factory):
    work = tmp_path_factory.mktemp("sockeye")
    pairs = [(source, source.replace("large", word)) for source in SOURCES for word in ("big", "enormous")]
    for name, lines in (("src", [s for s, _ in pairs]), ("tgt", [t for _, t in pairs]), ("test", SOURCES)):
        (work / name).write_text("".join(line + "\n" for line in lines))
    (work / "weights").write_text("big\t0\nenormous\t4\n")
    sockeye = Sockeye(*request.param, work)
    sockeye.train("weighted", *sockeye.weighted())
    return sockeye


def test_the_weighted_model_prefers_the_easy_synonym_and_rerank_reads_that(sockeye, rerank_cli):
    shares = []
    for source, row in zip(SOURCES, sockeye.translate("weighted"), strict=True):
        easy, hard = (math.exp(dict(row)[source.replace("large", word)].expected) for word in ("big", "enormous"))
        shares.append(easy / (easy + hard))
        assert "PERSON@1" in source or not any("PERSON@1" in text for text, _ in row)
    assert fmean(shares) == pytest.approx(25 / 26, abs=0.05)
    chosen = rerank_cli("run", sockeye.work / "nbest", "--source", sockeye.work / "test", "--weights", "model=1").lines
    assert chosen == [source.replace("large", "big") for source in SOURCES]


def test_alpha_zero_reproduces_stock_training_also_when_resumed(sockeye):
    # The stock run is resumed too, because Sockeye 1.18 does not resume to exactly where it would have been.
    for updates in (10, 20):
        sockeye.train("stock", updates=updates, interval=10, package="sockeye")
    options = sockeye.weighted("--complexity-alpha", 0)
    sockeye.train("zero", *options, updates=10, interval=10)
    assert "resuming" in sockeye.train("zero", *options, updates=20, interval=10).stderr.lower()
    assert len(sockeye.perplexities("stock")) == 2
    assert sockeye.perplexities("zero") == pytest.approx(sockeye.perplexities("stock"), rel=1e-4)


def test_the_search(sockeye):
    stock = sockeye.translate("weighted", package="sockeye")
    # Only the last two sources hold the placeholder, so only for them may our search use the whole vocabulary.
    assert sockeye.translate("weighted", "--sibling-penalty", 0)[2:] == stock[2:]
    diverse = sockeye.translate("weighted", "--sibling-penalty", 4)
    assert diverse[2:] != stock[2:]
    assert sockeye.translate("weighted", "--sibling-penalty", 4, batch=1) == diverse
    shared = [
        (score, dict(old)[text])
        for new, old in zip(diverse, stock, strict=True)
        for text, score in new
        if text in dict(old)
    ]
    assert len(shared) >= len(SOURCES)
    assert all(ours.expected == theirs for ours, theirs in shared)  # the penalty is not in the scores


def test_a_bad_weights_file_is_one_plain_message(sockeye):
    (sockeye.work / "bad").write_text("big\t9\n")
    result = sockeye.train("unused", "--complexity-weights", sockeye.work / "bad", status=2)
    assert "bad, line 1: complexity runs from 0" in result.stderr
    assert not (sockeye.work / "unused").exists()


def test_pretrained_embeddings(sockeye):
    (sockeye.work / "glove").write_text("dog" + " 0.5" * 24 + "\n")
    options = ["--pretrained-embeddings", sockeye.work / "glove"]
    if sockeye.architecture == TRANSFORMER:
        assert "Sockeye 1.18" in sockeye.train("glove-run", *options, status=2).stderr
        return
    sockeye.train("glove-run", *options, "--fixed-param-names", "source_embed_weight", updates=1, interval=1)
    program = "import mxnet, sys; print(mxnet.nd.load(sys.argv[1])['arg:source_embed_weight'].asnumpy().tolist())"
    assert str([0.5] * 24) in shell(sockeye.python, "-c", program, sockeye.work / "glove-run" / "params.best").stdout


@pytest.mark.parametrize("version", ["2.3.24", "1.18.57", "4.0.0"])
def test_other_versions_are_refused(version):
    with pytest.raises(PlainlyError, match=f"Sockeye {version} is not supported"):
        stack_for(version)
