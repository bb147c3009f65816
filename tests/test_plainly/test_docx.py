import io
import zipfile

import pytest

from plainly import PlainlyError
from plainly.documents.docx import docx_lines

BODY = """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>
<p><pPr><pStyle val="Heading2"/><tabs><tab/></tabs></pPr><r><t>Fees</t></r></p>
<p><r><t>It is </t></r><del><r><delText>not </delText></r></del><ins><r><t>now </t></r></ins>
<hyperlink><r><t>due</t><br/><t>here.</t></r></hyperlink><r><instrText>PAGE</instrText></r></p>
<p/>
<tbl><tr><tc><p><pPr><numPr/></pPr><r><t>Tea &amp; café.</t></r></p></tc></tr></tbl>
</body></document>"""


def archive(name="word/document.xml", content=BODY):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        packed.writestr(name, content)
    return buffer.getvalue()


def test_paragraphs_become_markdown(write, plainly_cli):
    found = plainly_cli("simplify", "-i", write("letter.docx", archive())).out
    assert found == "## Fees\n\nIt is now due here.\n\n- Tea & café.\n"


def test_one_line_for_each_paragraph():
    assert "".join(docx_lines(io.BytesIO(archive()), "x", lines=True)) == "Fees\nIt is now due here.\n\nTea & café.\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [(archive()[:-30], "damaged"), (archive(content=BODY[:-30]), "damaged"), (archive("xl/workbook.xml"), "xlsx")],
    ids=["cut", "bad-xml", "spreadsheet"],
)
def test_what_is_no_document(content, message):
    with pytest.raises(PlainlyError, match=message):
        list(docx_lines(io.BytesIO(content), "x", lines=False))


def test_a_document_is_not_overwritten_with_text(write, plainly_cli):
    path = write("letter.docx", content := archive())
    assert "cannot be written" in plainly_cli("simplify", "-i", path, "-o", path, status=2).err
    assert path.read_bytes() == content
