"""Limits, faults and several processes, through the real commands."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

import pytest

from plainly.proposers import ADAPTER_FILE, BUNDLED
from plainly_core.files.textio import read_lines
from plainly_core.files.writing import open_output
from plainly_core.storage import Format
from rerank.guards.rules import violations
from support import SAMPLE, free_port, kill_at_random, shell, torchrun
from treelabel import BUNDLED as TREE_MODEL

HARD = "The enormous building was subsequently sold to a private investor."
QUICK = ["--weights", "change=1", "--clusters", "0"]


def lists(count, size=2):
    return [json.dumps({"source": f"a {n}", "candidates": [f"b {n} {k}" for k in range(size)]}) for n in range(count)]


def chosen(count):
    return [f"b {n} 0" for n in range(count)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (lists(1, 10_001)[0], "line 2: this source is over the limit of 10,000 candidates"),
        (json.dumps({"source": "a", "candidates": ["b" * 50_001]}), "line 2: a sentence of 50,001 characters"),
    ],
    ids=["candidates", "sentence"],
)
def test_limits(write, rerank_cli, line, message):
    result = rerank_cli("run", write("nbest", [*lists(1), line]), status=2)
    assert message in result.err
    assert not result.out


@pytest.mark.parametrize("command", ["simplify", "compress"])
def test_an_endless_sentence_passes_through(write, plainly_cli, command):
    line = "the dog and " * 5000
    result = plainly_cli(command, "-i", write("in", [line]))
    assert result.lines == [line]
    assert "too long" in result.err


def test_the_guards_do_not_labour_over_an_endless_sentence():
    source = "Ann Lee met Bo Li and " * 2000
    assert violations(source, source + "left.", "medium") == ["too long for the guards to check"]


@pytest.mark.parametrize(
    ("fault", "message"), [("missing", "no such file"), ("cut", "cut short"), ("newer", "Upgrade")]
)
@pytest.mark.parametrize(
    ("command", "name", "stored"),
    [
        (["simplify", "--engine", "neural"], ADAPTER_FILE, "plainly-adapter"),
        (["compress"], "crf.safetensors", "plainly-tree-crf"),
    ],
)
def test_a_bad_model(plainly_cli, write, tmp_path, command, name, stored, fault, message):
    model = shutil.copytree(BUNDLED if name == ADAPTER_FILE else TREE_MODEL, tmp_path / "models") / name
    os.truncate(model, model.stat().st_size // 2)
    if fault == "missing":
        model.unlink()
    if fault == "newer":
        Format(stored, 99).save(model, {}, {})
    output = write("out", "old")
    error = plainly_cli(*command, HARD, "--model", model.parent, "-o", output, status=2).err
    assert message in error
    assert model.name in error
    assert [path.read_text() for path in tmp_path.glob("out*")] == ["old"]


def test_an_unreachable_hub(tmp_path):
    offline = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    offline |= {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_CACHE": str(tmp_path / "cache")}
    result = shell("plainly", "simplify", HARD, "-o", tmp_path / "out", status=2, env=offline)
    assert "could not load the model facebook/bart-base" in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.glob("out*"))


def test_a_missing_device(plainly_cli):
    assert "'cuda:99' is not available" in plainly_cli("simplify", HARD, "--device", "cuda:99", status=2).err


def test_a_full_disk_keeps_the_old_output_and_the_work(write, rerank_cli):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    output = write("out", "old")
    command = ["run", write("nbest", lists(200)), *QUICK, "-o", output]
    assert f"error: {output}: File too large" in shell("plainly-rerank", *command, status=2, preexec_fn=fill_up).stderr
    assert output.read_text() == "old"
    assert "resuming after" in rerank_cli(*command).err
    assert read_lines(output) == chosen(200)


def test_full_standard_output():
    result = shell("sh", "-c", "plainly simplify Hello >/dev/full", status=2)
    assert result.stderr == "plainly: error: standard output: No space left on device\n"


def test_a_closed_pipe(write):
    script = 'set -o pipefail; plainly-rerank run "$@" --explain | head -n 1'
    result = shell("bash", "-c", script, "-", write("nbest", lists(2000)), *QUICK, status=141)
    assert (result.stdout.count("\n"), result.stderr) == (1, "")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_an_interrupted_command_resumes(tmp_path, sent, status):
    command = ["plainly", "simplify", "--lines", "-o", tmp_path / "out"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        print("One.\nTwo.", file=process.stdin, flush=True)
        journal = tmp_path / "out.resume"
        while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") == 3):
            time.sleep(0.05)
        process.send_signal(sent)
        assert process.wait() == status
        assert "Traceback" not in process.stderr.read()
    assert [path for path in tmp_path.iterdir() if sent != signal.SIGKILL or path.suffix != ".lock"] == [journal]
    assert "resuming after 2 items" in shell(*command, input="One.\nTwo.\nThree.\n").stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["One.\nTwo.\nThree.\n"]


def test_killing_at_random_moments_changes_nothing(write, tmp_path):
    output = ["-o", tmp_path / "folder" / "out"]
    text = write("in", [f"Pay levy {number}.\n" for number in range(200)])
    kill_at_random("plainly", output[1].parent, "simplify", "-i", text, "--glossary", write("g", ["levy,fee"]), *output)
    kill_at_random("rerank", output[1].parent, "run", write("nbest", lists(300)), *QUICK, *output)


def test_a_run_starts_afresh_when_its_glossary_has_changed(write, plainly_cli, tmp_path):
    glossary = write("letter-terms.csv", ["levy,fee"])
    command = ["plainly", "simplify", "--lines", "--glossary", glossary, "-o", tmp_path / "letter"]
    shell(*command, input="Pay the levy.\n\0", status=2)
    write("letter-terms.csv", ["levy,charge"])
    shell(*command, input="Pay the levy.\nPay the levy.\n")
    assert read_lines(tmp_path / "letter") == ["Pay the charge."] * 2


def test_an_input_that_is_written_over_is_kept(write, rerank_cli, tmp_path):
    path, earlier = write("nbest", lists(3)), write("nbest.bak", "earlier")
    assert "nbest.bak1" in rerank_cli("run", path, *QUICK, "-o", path).err
    assert (read_lines(path), read_lines(tmp_path / "nbest.bak1")) == (chosen(3), lists(3))
    rerank_cli("run", path, *QUICK, "-o", path, status=2)
    assert (earlier.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 3)


def test_preparing_into_the_inputs_folder_keeps_them(write, plainly_cli, tmp_path):
    texts = {"train.complex": ["It's rather enormous, sir."], "train.simple": ["It's big, sir."]}
    plainly_cli("data", "prepare", "--train", *map(write, texts, texts.values()), "--keep-entities", "-o", tmp_path)
    assert {path.stem: read_lines(path) for path in tmp_path.glob("*.bak")} == texts


def test_a_copy_of_private_text_is_private_while_it_is_written(write, tmp_path):
    output = write("out", "old")
    output.chmod(0o600)
    with open_output(output) as file:
        file.write("private")
        assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir() if path.suffix != ".lock"] == [0o600] * 2


def test_outputs_that_cannot_be_written_are_refused(write, plainly_cli, tmp_path):
    output = write("out", "old")
    output.chmod(0o444)
    assert "read-only" in plainly_cli("simplify", "Hello.", "-o", output, status=2).err
    assert "cannot be written" in plainly_cli("simplify", "Hello.", "-o", tmp_path / "out.pdf", status=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_two_processes_rerank_as_one(write, tmp_path):
    torchrun("-m", "rerank", "run", write("nbest", lists(201)), *QUICK, "-o", tmp_path / "out")
    assert read_lines(tmp_path / "out") == chosen(201)


def test_a_fault_in_the_second_process_is_one_message(write):
    rows = [json.dumps({"source": "a", "candidates": [{"text": "b", "score": score}]}) for score in (-1, None)]
    result = torchrun("-m", "rerank", "run", write("nbest", rows), "--weights", "model=1", status=1)
    assert result.stderr.count("plainly-rerank: error: a weight is given for 'model'") == 1


def test_two_processes_simplify_as_one(write, plainly_cli):
    command = ["simplify", "--lines", "-i", write("in", ["", *read_lines(SAMPLE / "test.complex")[:4]])]
    alone = plainly_cli(*command).out
    assert torchrun("-m", "plainly", *command).stdout == alone != command[-1].read_text()
