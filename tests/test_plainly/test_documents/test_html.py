import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editing_support import every_word, prose, rewritten
from plainly import PlainlyError
from plainly.documents.opening import Reading, from_bytes
from plainly_core.english.changes import Change, splice

PAGE = """<!doctype html>\r
<html><head><meta charset="{}"><title>Not prose</title><style>p > a {{ color: red }}</style>
<script>var s = "<p>Not prose.</p>";</script>
<h1>Not prose</h1>
<P title="Not prose">One  <b>goes</b>
 across &amp; <a href=x>tags</a>, with <code>a. B</code>.<sup>2</sup> Two is £<s>4</s>5.
<p hidden>Not prose.<p>Three<br>Four <!-- no --> is last.
<ul><li>Five<li><span style="display: none">no</span>Six</ul>
<blockquote><p>Not prose.</p></blockquote><pre>Not prose.</pre>
<!-- plainly off --><p>Not prose.</p>
"""


def page(content):
    return from_bytes(content if isinstance(content, bytes) else content.encode(), "a.html", Reading())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252", "iso-8859-15"])
def test_only_visible_prose_changes(encoding):
    content = PAGE.format(encoding).encode(encoding)
    found = ["One goes across & tags, with a. B.²", "Two is £5.", "Three", "Four is last.", "Five", "Six"]
    assert prose(page(content)) == found
    assert rewritten(page(content), lambda _: ()) == content
    expected = re.sub(r"\b(One|goes|across|tags|with|Two|is|Three|Four|last|Five|Six)\b", r"\1x", PAGE.format(encoding))
    assert rewritten(page(content), every_word) == expected.encode(encoding)


@given(st.lists(st.sampled_from(["a", "b ", "<b>", "</b>", "\n  ", "&lt;", "<img>"])), st.data())
def test_any_edit_across_tags_leaves_them_and_inserts_only_text(parts, data):
    source = f"<p>c{''.join(parts)}c</p>"
    (passage,) = page(source).passages()
    edges = sorted(data.draw(st.lists(st.integers(0, len(passage.text)), min_size=2, max_size=2)))
    change = Change(*edges, "<script>’&")
    found = "".join(page(source).write([(change,)]))
    assert re.findall("<.*?>", found) == re.findall("<.*?>", source)
    assert html.unescape(re.sub(r"<.*?>|\s", "", found)) == splice(passage.text, [change]).replace(" ", "")


def test_deep_nesting_is_refused():
    with pytest.raises(PlainlyError, match="line 1: elements are nested over the limit"):
        page("<div>" * 100_000)
