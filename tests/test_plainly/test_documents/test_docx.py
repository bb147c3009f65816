import io
import re
import shutil
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from lxml import etree

from editing_support import W, every_word, part, prose, rewritten, run, word_file
from plainly import PlainlyError
from plainly.documents.docx import WordDocument
from plainly_core.english.changes import Change, splice
from support import needs_tools, shell

RAISED = '<w:vertAlign w:val="superscript"/>'
HALF = "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
BOX = f"<w:txbxContent><w:p>{run('Boxed levy.')}</w:p></w:txbxContent>"
BODY = f"""
<w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr>{run("The levy")}</w:p>
<w:p><w:bookmarkStart w:id="7"/>{run("The le")}{run("vy is ")}
<w:del w:id="8" w:author="editor"><w:r><w:delText>not </w:delText></w:r></w:del>
<w:ins w:id="9" w:author="editor">{run("a levy ")}</w:ins><w:hyperlink>{run("levy", "<w:b/>")}</w:hyperlink>
<w:r><w:t>,</w:t><w:br/><w:t>a levy.</w:t><w:footnoteReference w:id="2"/></w:r><w:bookmarkEnd w:id="7"/></w:p>
<w:p/>
<w:tbl><w:tr><w:tc><w:p><w:pPr><w:numPr/></w:pPr>{run("Tea &amp; levy.")}</w:p></w:tc></w:tr></w:tbl>
<w:p>{run("Take 5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>{run("g, 10")}{run("6", RAISED)}
{run(" or ")}{HALF}{run(" for £")}{run("4", "<w:strike/>")}{run("5.")}{run(" A hidden levy.", "<w:vanish/>")}</w:p>
<w:p>{FIELD.format("begin")}<w:r><w:instrText>REF levy</w:instrText></w:r>{FIELD.format("separate")}{run("A levy.")}
{FIELD.format("end")}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>
</mc:AlternateContent></w:r></w:p>
"""
NOTES = f'<w:footnote w:id="2"><w:p>{run(" Noted levy.")}</w:p></w:footnote>'
AS_TEXT = """## The levy

The fee is a levy fee, a fee.[^2]

- Tea & fee.

Take 5 µg, 10⁶ or ½ for £~~4~~5.

A levy.

Boxed fee.

[^2]: Noted fee.
"""


def resolved(xml, *, drop):
    """Accept or reject plainly's changes. Gives each character with its formatting, and every other element."""
    root = etree.fromstring(xml)
    found = []
    for element in root.iter("{*}*"):
        name = etree.QName(element).localname
        ours = [e for e in (element, *element.iterancestors()) if "plainly" in e.attrib.values()]
        is_formatting = any(e.tag.endswith("}rPr") for e in (element, *element.iterancestors()))
        if any(e.tag.endswith(drop) for e in ours) or element in ours or name == "r" or is_formatting:
            continue
        if name in ("t", "delText"):
            formatting = [(e.tag, dict(e.attrib)) for e in element.getparent().iterfind("{*}rPr//*")]
            found += [(character, formatting) for character in element.text or ""]
        else:
            found.append((name, dict(element.attrib)))
    return found


def check_revision(original, edit):
    tracked, accepted = (rewritten(WordDocument(original, "a", output), edit) for output in ("tracked", "accepted"))
    names = zipfile.ZipFile(io.BytesIO(original)).namelist()
    assert zipfile.ZipFile(io.BytesIO(tracked)).namelist() == names
    for name in names:
        if part(tracked, name) != part(original, name):
            assert b'"plainly"' in part(tracked, name)
            assert resolved(part(tracked, name), drop="}ins") == resolved(part(original, name), drop="}ins")
            assert resolved(part(tracked, name), drop="}del") == resolved(part(accepted, name), drop="}del")
    return tracked, accepted


@pytest.fixture
def simplify(write, plainly_cli):
    options = ["--glossary", write("terms.csv", ["levy,fee"]), "--grade", 99]
    return lambda *arguments, **more: plainly_cli("simplify", *options, *arguments, **more)


def test_as_text(write, simplify):
    path = write("a.docx", word_file(BODY, footnotes=NOTES))
    assert simplify("-i", path).out == AS_TEXT
    assert simplify("-i", path, "--lines").lines[:4] == [
        "The levy",
        "The fee is a levy fee, a fee.[^2]",
        "",
        "Tea & fee.",
    ]


def test_tracked_changes_and_a_clean_copy(write, simplify, plainly_cli, tmp_path):
    path = write("a.docx", word_file(BODY, footnotes=NOTES))
    assert "changed 4 of 6 sentences" in simplify("-i", path, "-o", tmp_path / "b.docx").err
    simplify("-i", path, "-o", tmp_path / "c.docx", "--accept")
    tracked, clean = (part((tmp_path / name).read_bytes()) for name in ("b.docx", "c.docx"))
    for name in ("b.docx", "c.docx"):
        assert plainly_cli("simplify", "--grade", 99, "-i", tmp_path / name).out == AS_TEXT
    assert b'"plainly"' not in clean
    assert tracked.count(b'w:author="editor"') == clean.count(b'w:author="editor"') == 2
    assert clean.count(b"levy.</w:t>") == 2  # hidden, and in the field; not in either copy of the box
    numbers = etree.fromstring(tracked).xpath("//w:ins/@w:id | //w:del/@w:id", namespaces={"w": W})
    assert len(set(numbers)) == len(numbers)
    check_revision(path.read_bytes(), every_word)


@given(st.lists(st.tuples(st.text("ab ", min_size=1, max_size=4), st.booleans()), min_size=1, max_size=5), st.data())
def test_any_edits_across_runs(runs, data):
    runs = [("c", False), *runs, ("c", False)]
    original = word_file(f"<w:p>{''.join(run(text, '<w:b/>' * bold) for text, bold in runs)}</w:p>")
    text = "".join(text for text, _ in runs)
    edges = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=4, max_size=4)))
    assume(edges[1] < edges[2])
    changes = sorted(Change(*edges[i : i + 2], data.draw(st.sampled_from(["x", " <y", "z "]))) for i in (0, 2))
    _, accepted = check_revision(original, lambda _: changes)
    assert WordDocument(accepted, "a").passages()[0].text == splice(text, changes)


def test_strict_files_and_other_names_for_the_main_part():
    original = word_file(BODY, main="word/document2.xml", namespace="http://purl.oclc.org/ooxml/wordprocessingml/main")
    assert prose(WordDocument(check_revision(original, every_word)[1], "a"))[1] == "Teax & levyx."


ENTITY = '<!DOCTYPE d [<!ENTITY e SYSTEM "secret.txt">]>'


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: word_file(BODY)[:-30], "damaged"),
        (lambda: word_file("<w:p>"), "damaged"),
        (lambda: word_file(BODY, main="xl/workbook.xml"), "xlsx"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(20), "password"),
        (lambda: word_file(f"<w:p>{run('&e;')}</w:p>", prologue=ENTITY), "DTD"),
        (lambda: word_file("<w:p/>" * 3_000_000), "limit of 200,000 paragraphs"),
        (lambda: word_file(f"<w:p>{run('a' * 11_000_000)}</w:p>"), "limit"),
        (lambda: word_file("<w:sdt>" * 300 + "</w:sdt>" * 300), "256 nested"),
    ],
)
def test_what_is_no_document(make, message):
    with pytest.raises(PlainlyError, match=message):
        WordDocument(make(), "a")


def test_an_output_that_is_not_what_its_name_says_is_refused(write, simplify, tmp_path):
    word, text = write("a.docx", word_file(BODY)), write("a.md", ["A levy."])
    for options in ([text, "b.docx"], [text, "b.html"], [word, "b.csv"], [word, "b.docx", "--format", "jsonl"]):
        assert (
            "cannot be written" in simplify("-i", options[0], "-o", tmp_path / options[1], *options[2:], status=2).err
        )
    assert "--accept is for Word" in simplify("-i", word, "--accept", status=2).err
    assert not list(tmp_path.glob("b.*"))


@needs_tools("pandoc", "soffice")
def test_real_documents_from_three_programs(data, tmp_path):
    def convert(kind, folder, *files):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        shell("soffice", profile, "--headless", "--convert-to", kind, "--outdir", tmp_path / folder, *files)
        return sorted((tmp_path / folder).iterdir())

    documents = sorted(shutil.copytree(data / "documents", tmp_path / "given", copy_function=shutil.copyfile).iterdir())
    (page,) = (path for path in documents if path.suffix == ".html")
    page.write_bytes(re.sub(rb"<(?:img|link)\b[^>]*>", b"", page.read_bytes()))  # the converters would fetch these
    for path in documents:
        shell("pandoc", path, "-o", tmp_path / f"{path.stem}.docx")
    from_pandoc = sorted(tmp_path.glob("*.docx"))
    originals = [path for path in documents if path.suffix in (".docx", ".html")]
    from_writer = convert("docx:MS Word 2007 XML", "writer", *from_pandoc[1:3], *originals)
    (tmp_path / "tracked").mkdir()
    for number, path in enumerate([*originals[:1], *from_pandoc, *from_writer]):
        tracked, _ = check_revision(path.read_bytes(), lambda place: every_word(place)[::12])
        (tmp_path / "tracked" / f"{number}.docx").write_bytes(tracked)
    opened = convert("fodt", "opened", *(tmp_path / "tracked").iterdir())
    assert len(opened) == 9
    assert all(path.read_text().count("<dc:creator>plainly<") > 50 for path in opened)
