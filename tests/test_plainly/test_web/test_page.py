"""The real server, in Chromium."""

import pytest

from editing_support import part, prose, run, word_file
from plainly.documents.docx import WordDocument
from support import NODE_MODULES, needs_tools

pytestmark = needs_tools("chromium", "axe-core")

FIRST = "Residents are required to obtain a permit prior to the event."
SECOND = "Concomitant use of anticoagulants potentiates the incidence of gastrointestinal haemorrhage."
TYPED = "Blood thinners <b>raise</b> the risk."
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def check_accessible(page):
    page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text())
    for width, scheme in ((360, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("tags => axe.run({runOnly: tags})", WCAG)["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def finish(page):
    page.wait_for_selector("#workspace")
    page.wait_for_selector("#running", state="hidden")


def download(page):
    with page.expect_download() as waiting:
        page.click("#download")
    return waiting.value.path().read_bytes()


def test_a_word_file_holds_exactly_the_choices_after_a_reload_and_a_restart(server, page, write):
    page.goto(server.url)
    page.wait_for_selector("#text")
    check_accessible(page)
    page.set_input_files("#file", write("a.docx", word_file(f"<w:p>{run(FIRST)}</w:p><w:p>{run(SECOND)}</w:p>")))
    finish(page)
    page.click(".edit:has-text('obtain')")
    check_accessible(page)
    page.keyboard.press("r")
    page.keyboard.press("r")
    page.keyboard.press("u")
    grade = page.inner_text("#grade")
    page.click(".sentence.hard:has-text('Concomitant')", position={"x": 5, "y": 10})
    page.keyboard.press("t")
    page.fill("#typed", TYPED)
    check_accessible(page)
    page.click("text=Use it")
    page.wait_for_selector("#discard")
    assert page.inner_text("#grade") != grade

    with server.down():
        page.click("#download")
        assert "not answering" in page.inner_text("#fault:not(:empty)")
        check_accessible(page)
    page.reload()
    finish(page)
    tracked = download(page)
    first, *rest = prose(WordDocument(tracked, "a"))
    assert "obtain a permit before the event" in first
    assert rest == [TYPED]
    assert b'w:author="plainly"' in part(tracked)
    page.uncheck("#tracked")
    assert b"plainly" not in part(download(page))


def test_markup_stays_text_and_settings_apply(server, page):
    text = f"Run `<img src=x onerror=alert(1)>` &lt;script&gt; for the 🎉 levy. {FIRST}\n"
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    page.fill("#text", text)
    page.click("text=Simplify")
    finish(page)
    assert "<script>" in page.inner_text("#document")
    assert page.locator("#document :is(img, script)").count() == 0
    page.click("summary")
    page.fill("#glossary", "levy, fee")
    page.fill("#target", "30")
    page.click("text=Suggest again")
    page.wait_for_selector("ins:has-text('fee')")
    finish(page)
    check_accessible(page)
    assert download(page).decode() == text.replace("levy", "fee")
    assert all(url.startswith((server.url, "blob:")) for url in requests)


def test_a_table_asks_for_its_column_and_a_run_can_be_stopped(server, page, write):
    page.goto(server.url)
    page.set_input_files("#file", write("a.pdf", "%PDF-1.7"))
    assert "PDF" in page.inner_text("#fault:not(:empty)")
    page.set_input_files("#file", write("a.csv", ["id,text", *(f"{number},{FIRST}" for number in range(300))]))
    page.check("input[value=text]")
    check_accessible(page)
    page.click("#asking button")
    page.wait_for_selector(".edit")
    page.click("#stop")
    assert "Stopped" in page.inner_text("#status")
    rows = download(page).decode().splitlines()
    assert ("before" in rows[1], rows[-1]) == (True, f"299,{FIRST}")


def test_verifying(server, page):
    page.goto(f"{server.url}#verify")
    page.fill("#original", "The fee is $5.")
    page.fill("#rewrite", "The fee is $50.")
    page.click("#verify")
    assert "Changed" in page.inner_text("li.changed")
    check_accessible(page)


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_the_page_in_one_file(page, plainly_cli, write, tmp_path, name):
    plainly_cli("simplify", "-i", write(name, ["🎉 Hello.", "", FIRST]), "--format", "html", "-o", tmp_path / "b.html")
    page.goto((tmp_path / "b.html").as_uri())
    page.click(".edit:has-text('obtain')")
    page.click("#reject")
    assert page.input_value("#result").startswith("🎉 Hello.")
    assert page.input_value("#result").strip().endswith("obtain a permit before the event.")
    check_accessible(page)
