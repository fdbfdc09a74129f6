import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from playwright.sync_api import expect

import fastem
from fastem.render.page import page as html_page
from tests import browsing, toy
from tests.browsing import FAULTS, LAPTOP, PHONE
from tests.render.samples import documents

TEXT = "IL-4 inhibits phosphorylation of STAT1. TRAF2 binds CD40."
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    """The demo. A script's error, a breach of the policy or a request to another site fails the test."""
    page, faults = browser.new_page(viewport=LAPTOP), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    page.on(
        "request", lambda r: r.url.startswith((address, "file:", "data:", "blob:")) or faults.append(r.url)
    )
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def paste(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Find events").click()
    expect(page.locator("#results[aria-busy=false] .fe-document")).to_be_visible()


def test_paste_filter_and_download(page):
    paste(page, TEXT)
    assert sorted(page.locator(".fe-role").all_inner_texts()) == [
        "Cause",
        "Theme",
        "Theme",
        "Theme",
        "Theme2",
    ]
    page.locator("#events tr", has_text="Binding").click()
    expect(page.locator(".fe-label.chosen")).to_have_text("Binding")
    page.get_by_role("checkbox", name="Binding").uncheck()
    expect(page.locator("#events tr")).to_have_count(2)
    expect(page.locator(".fe-role")).to_have_count(3)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    events = json.loads(download.value.path().read_text())["events"]
    assert [event["type"] for event in events] == ["Phosphorylation", "Negative_regulation"]
    page.get_by_role("checkbox", name="Phosphorylation").uncheck()
    expect(page.locator("#kept")).to_be_visible()
    expect(page.locator("#events tr")).to_have_count(2)
    page.locator("#score").fill("1")
    expect(page.locator(".fe-arc")).to_have_count(0)


def test_a_script_is_shown_as_text(page):
    markup = "<script>window.ran=1</script><img src=x onerror='window.ran=1'>"
    paste(page, f"{markup} {TEXT}")
    assert page.locator("#picture script, #picture img").count() == 0 and page.evaluate("window.ran") is None
    shown = page.evaluate("""() => {
      for (const over of document.querySelectorAll(".fe-over")) over.remove();
      return document.getElementById("picture").textContent;
    }""")
    assert markup in shown


def test_examples_uploads_and_errors(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Abstract").click()
    expect(page.locator(".fe-arrow").first).to_be_visible()
    assert page.evaluate(FAULTS) == []
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": TEXT.encode()} for n in ("a", "<b>")]
    page.locator("#files").set_input_files(files)
    page.locator("#document").select_option("1")
    expect(page.locator(".fe-heading")).to_contain_text("<b>: ")
    page.locator("#files").set_input_files({"name": "a.pdf", "mimeType": "text/plain", "buffer": b"%PDF"})
    expect(page.get_by_role("alert")).to_contain_text("a.pdf: unknown format")


def test_a_spreadsheet_with_a_column_of_its_own(page):
    sheet = {"name": "a.csv", "mimeType": "text/csv", "buffer": f"id,body\nrow,{TEXT}\n".encode()}
    page.locator("#files").set_input_files(sheet)
    expect(page.get_by_role("alert")).to_contain_text("with the File options")
    page.get_by_text("File options", exact=True).click()
    page.get_by_label("Text column").fill("body")
    page.locator("#files").set_input_files(sheet)
    expect(page.locator(".fe-heading")).to_contain_text("row: ")


def test_the_api_page_needs_no_other_site(page):
    page.get_by_role("link", name="API").click()
    expect(page.locator(".opblock-summary-path", has_text="/extract")).to_be_visible()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_no_label_overlaps_on_the_densest_abstracts(page, data, tmp_path, size):
    corpora = [fastem.read(data / "events" / name / "devel") for name in ("GE09", "CG13", "PC13")]
    fastem.write([max(corpus, key=lambda d: len(d.events)) for corpus in corpora], tmp_path / "dense.html")
    page.set_viewport_size(size)
    page.goto((tmp_path / "dense.html").as_uri())
    assert page.locator(".fe-role").count() > 200
    assert page.evaluate(FAULTS) == []


def test_no_label_overlaps_on_any_document(browser):
    page = browser.new_page(viewport=PHONE)

    @settings(max_examples=30)
    @given(documents())
    def check(document):
        page.set_content("".join(html_page([document])))
        assert [fault for fault in page.evaluate(FAULTS) if "cut off" not in fault] == []

    check()


def test_mistakes_are_filtered_by_type(page, tmp_path):
    gold = toy.corpus("a", 6)
    report = fastem.evaluate(gold, [replace(d, events=[]) for d in gold], html=tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    page.get_by_role("radio", name="Binding").check()
    shown = "cases => cases.filter(c => c.checkVisibility()).length"
    assert 0 < report.types["Binding"].gold == page.locator(".case").evaluate_all(shown)
