import json
import sys

import jsonschema
import pytest

from editing_support import run, word_file
from plainly import PlainlyError, check
from support import shell

HARD = "Concomitant administration of anticoagulant medication necessitates very careful study of the old or ill."
LONG = "We went to the shop and " * 6 + "then we came home."
PLAIN = "You can pay online or by phone. We will write to you within two weeks, and tell you what to do next."


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def findings(result):
    return [(row["path"], row["line"], row["column"], row["rule"]) for row in map(json.loads, result.lines)]


def test_plain_text_is_clean_and_loads_no_model(write):
    program = "import sys; sys.modules['torch'] = None; from plainly.commands import main; sys.exit(main(sys.argv[1:]))"
    assert shell(sys.executable, "-c", program, "check", write("a.md", [PLAIN])).stdout == ""
    assert "grade" in shell(sys.executable, "-c", program, "check", write("a.md", [HARD]), status=1).stdout


@pytest.mark.parametrize(
    ("name", "content", "line", "column"),
    [
        ("a.md", "# Café\r\n\r\n- Pay 🎉 [the **é**](x)\r\n  fee *prior to* May.\r\n", 4, 8),
        ("a.txt", "\ufeffPay é prior to May.", 1, 7),
        ("a.html", "\ufeff<p>Pay &eacute;\r\n<b>🎉</b>  prior to May.", 2, 11),
        ("a.csv", 'id,text\r\n1,"Pay ""é""\nit prior to May."', 3, 4),
        ("a.docx", word_file(f"<w:p/><w:p>{run('Pay é ')}{run('prior to May.', '<w:b/>')}</w:p>"), 2, 7),
    ],
)
def test_positions(write, plainly_cli, name, content, line, column):
    write(name, content)
    result = plainly_cli("check", name, "--column", "text", "--format", "json", status=1)
    assert findings(result) == [(name, line, column, "hard-word")]


def test_a_folder_ends_with_the_hardest_file_and_one_fault_hides_nothing(write, plainly_cli):
    for name, text in {"a/long.md": LONG, "a/b/hard.txt": HARD, "a/plain.md": PLAIN, "a/.git/x.md": HARD}.items():
        write(name, [text])
    write("a/broken.docx", "PK\x03\x04")
    result = plainly_cli("check", "a", status=2)
    assert "broken.docx" in result.err
    assert result.lines[0].startswith("a/long.md:1:1: long-sentence: This sentence has 40 words")
    assert [line.split()[-1] for line in result.lines[-3:]] == ["File", "a/b/hard.txt", "a/long.md"]


def test_a_project_file_and_comments(write, plainly_cli, tmp_path, monkeypatch):
    write(
        "pyproject.toml",
        ["[tool.plainly]", "max-words = 50", "grade = 20", 'glossary = "t.csv"', 'exclude = ["d/old"]'],
    )
    write("t.csv", ["levy,fee"])
    write("d/old/a.md", [HARD])
    write("d/a.md", [LONG, "", "A levy is `levy`.", "", "<!-- plainly off -->", HARD, "<!-- plainly on -->", "A levy."])
    monkeypatch.chdir(tmp_path / "d")
    found = findings(plainly_cli("check", ".", "--format", "json", status=1))
    assert found == [("a.md", 3, 3, "glossary"), ("a.md", 8, 3, "glossary")]
    write("d/plainly.toml", ["grades = 3"])
    assert "no setting 'grades'" in plainly_cli("check", ".", status=2).err


def test_annotations_cannot_be_steered_by_a_name(write, plainly_cli):
    write("a,b::%\n.md", [LONG])
    (line, *_) = plainly_cli("check", ".", "--format", "github", status=1).lines
    assert line.startswith("::warning file=a%2Cb%3A%3A%25\ufffd.md,line=1,endLine=1,col=1,")


def test_sarif_follows_its_schema(write, plainly_cli, data):
    write("my page.md", [HARD])
    write("b.docx", word_file(f"<w:p>{run(LONG)}</w:p>"))
    report = json.loads(plainly_cli("check", ".", "gone.md", "--format", "sarif", status=2).out)
    jsonschema.validate(report, json.loads((data / "schemas" / "sarif-schema-2.1.0.json").read_text()))
    places = [result["locations"][0]["physicalLocation"] for result in report["runs"][0]["results"]]
    assert {place["artifactLocation"]["uri"] for place in places} == {"b.docx", "my%20page.md"}


def test_suggestions(write, plainly_cli):
    write("a.md", ["The fee is £45, and it must be paid prior to the start of the year to obtain additional parking."])
    assert " Try: The " in plainly_cli("check", "a.md", "--grade", 4, "--suggest", status=1).lines[0]


def test_from_python(write):
    assert [finding.rule for finding in check(f"{PLAIN} {LONG}")] == ["long-sentence"]
    assert check(write("a.html", f"<p>{LONG}"))[0].column == 4
    with pytest.raises(PlainlyError):
        check(None)
