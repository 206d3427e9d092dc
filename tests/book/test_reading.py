"""Small things that a reader does with a page of the real book, opened from disk."""

import json

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from bookbuild import ROOT, drivers, numbering

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
OTHER_PAGES = ["index", *(f"chapters/{name}" for name in ["lab", "teaching", "notation", "api"])]
CLIPPED = """() => [...document.querySelectorAll("article p > span.math:not(.too-wide)")]
    .filter((e) => e.getBoundingClientRect().right > e.parentNode.getBoundingClientRect().right + 1)
    .map((e) => e.textContent)"""


@pytest.fixture
def chapter(book):
    return book / "chapters" / "03_boundary_seeking.html"


def test_nothing_lies_over_a_phones_controls_after_scrolling_up(visit, chapter):
    page = visit(chapter, **PHONE)
    drivers.unfold(page)
    page.locator(".instrument").last.evaluate(
        "e => e.scrollIntoView({block: 'end', behavior: 'instant'})"
    )
    page.wait_for_timeout(200)
    page.mouse.wheel(0, -60)
    page.wait_for_timeout(500)
    covered = """desk => {
        const {left, width, top, bottom} = desk.getBoundingClientRect(), found = [];
        for (let y = top + 4; y < Math.min(bottom, innerHeight); y += 8) {
            const element = document.elementFromPoint(left + width / 2, y);
            if (!desk.contains(element)) found.push(element.outerHTML.slice(0, 80));
        }
        return found;
    }"""
    assert page.locator(".explorer-desk").last.evaluate(covered) == []


@pytest.mark.parametrize("name", numbering.labels(ROOT))
def test_no_formula_is_clipped_on_a_phone(visit, book, name):
    page = visit(book / f"{name}.html", **PHONE)
    drivers.unfold(page)
    page.wait_for_function(f"({CLIPPED})().length === 0", timeout=20_000)


@pytest.mark.parametrize("name", [*numbering.labels(ROOT), *OTHER_PAGES])
def test_no_displayed_formula_or_table_of_words_scrolls_on_a_phone(visit, book, name):
    page = visit(book / f"{name}.html", **PHONE)
    drivers.unfold(page)
    wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    boxes = page.locator("div.math > mjx-container, article :has(> table.table)")
    assert boxes.count() > 0 and boxes.evaluate_all(wide) == []


def test_an_inline_formula_that_is_too_wide_is_shrunk_or_scrolls(visit, chapter):
    page = visit(chapter, viewport={"width": 170, "height": 700})
    page.wait_for_selector("span.math[style*=font-size]")
    assert page.evaluate(CLIPPED) == []


def test_a_wide_screen_shrinks_no_formula_of_a_table(visit, book):
    page = visit(book / "chapters" / "notation.html")
    page.wait_for_timeout(500)
    assert page.locator("td span.math").count() > 20
    assert page.locator("span.math[style*=font-size]").count() == 0


def test_the_contents_drawer_closes_on_a_tap(visit, chapter):
    page = visit(chapter, **PHONE)
    page.locator(".secondary-toggle:visible").tap()
    link = page.locator("dialog[open] a", has_text="The corner theorem")
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#the-corner-theorem > h2")).to_be_in_viewport()


def test_tab_does_not_stop_at_formulas(visit, chapter):
    page = visit(chapter)
    assert page.locator("mjx-container").count() > 100
    assert page.locator("span.math [tabindex='0']").count() == 0


def test_spoken_maths_can_be_turned_on_and_survives_a_reload(visit, book):
    page = visit(book / "chapters" / "notation.html")
    page.locator("mjx-container").first.click(button="right")
    page.get_by_role("menuitem", name="Accessibility").hover()
    page.get_by_role("menuitemcheckbox", name="Activate").click()
    spoken = page.locator("mjx-container [data-semantic-speech], mjx-container[aria-label]").first
    expect(spoken).to_be_attached()
    page.reload()
    expect(spoken).to_be_attached()
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)


def test_the_download_button_saves_the_notebook(visit, chapter):
    page = visit(chapter)
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").click()
    assert download.value.suggested_filename == "03_boundary_seeking.ipynb"
    assert json.loads(download.value.path().read_text("utf8"))["nbformat"] == 4


@pytest.mark.parametrize("scripted", [True, False])
def test_a_notice_shows_only_without_javascript(visit, chapter, scripted):
    page = visit(chapter, java_script_enabled=scripted)
    expect(page.locator(".no-script")).to_have_count(0 if scripted else 1)


def test_the_api_pages_show_no_python_internals_and_no_sentence_as_a_type(book):
    for path in book.glob("chapters/api*.html"):
        page = BeautifulSoup(path.read_text("utf8"), "html.parser")
        assert [sig.text for sig in page.select("dt.sig") if "<function" in sig.text] == []
        assert [dt.parent.text for dt in page.select("dl.py dt") if dt.text == "Type:"] == []
