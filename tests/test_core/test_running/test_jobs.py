"""Streaming and resuming."""

import pytest

from plainly_core.errors import PlainlyError
from plainly_core.files.writing import write_lines
from plainly_core.running.jobs import Job


@pytest.fixture
def shout(tmp_path):
    """Run a job that is interrupted at "!", and return the items that it worked on."""

    def shout(items, stop=None, files=(), **options):
        done = []

        def work(batch):
            if stop in batch:
                raise KeyboardInterrupt
            done.extend(batch)
            return [item.upper() for item in batch]

        job = Job("shouting", lambda: iter(items), work, lambda results: write_lines(tmp_path / "out", results))
        if stop:
            with pytest.raises(KeyboardInterrupt):
                job.run({"output": tmp_path / "out", **options}, inputs=(), files=files)
        else:
            job.run({"output": tmp_path / "out", **options}, inputs=(), files=files)
            assert (tmp_path / "out").read_text().split() == list(items.upper())
            assert not list(tmp_path.glob("*out.*"))
        return "".join(done)

    return shout


def test_a_run_resumes_as_often_as_it_is_interrupted(shout, tmp_path):
    assert shout("abcdef", stop="c") == "ab"
    assert shout("abcdef", stop="e") == "cd"
    assert not (tmp_path / "out").exists()
    assert shout("abcdef") == "ef"


@pytest.mark.parametrize(("items", "redone"), [("aXcd", "Xcd"), ("ab", ""), ("", "")])
def test_changed_input_is_done_again_from_the_change(shout, items, redone):
    shout("abcd", stop="d")
    assert shout(items) == redone


def test_other_settings_or_a_changed_file_start_afresh(shout, write):
    shout("abc", stop="c", level="light")
    assert shout("abc", level="strong") == "abc"
    shout("abc", stop="c", files=[write("output-terms.csv", "a")])
    assert shout("abc", files=[write("output-terms.csv", "ab")]) == "abc"


@pytest.mark.parametrize("size", [-1, -9, 30])
def test_a_journal_cut_short_by_a_crash(shout, tmp_path, size):
    shout("abcd", stop="d")
    journal = tmp_path / "out.resume"
    journal.write_bytes(journal.read_bytes()[:size])
    assert shout("abcd") == ("cd" if size < 0 else "abcd")


def test_another_file_of_that_name_is_left_alone(shout, write):
    path = write("out.resume", "My career so far\n")
    with pytest.raises(PlainlyError, match="move it out of the way"):
        shout("abc")
    assert path.read_text() == "My career so far\n"


def test_two_runs_cannot_share_an_output(shout, tmp_path):
    job = Job("nesting", lambda: "a", lambda _: shout("b"), list)
    with pytest.raises(PlainlyError, match="another run"):
        job.run({"output": tmp_path / "out"}, inputs=())


def test_results_come_before_the_input_ends():
    events = []
    Job("logging", lambda: (events.append(n) or n for n in "ab"), lambda b: [b[0].upper()], events.extend).run(
        {"output": "-"}, inputs=()
    )
    assert events == list("aAbB")
