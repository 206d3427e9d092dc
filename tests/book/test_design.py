"""The built pages as a book: type, figures, questions, cross-references and print."""

import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from bookbuild import ROOT, drivers, numbering

CHAPTERS = ["index", *numbering.labels(ROOT), "chapters/lab_solution"]
PHONE = {"viewport": {"width": 375, "height": 700}}
SMALLEST_LABEL = """picture => Math.min(...[...picture.querySelectorAll("img")]
    .filter((image) => image.width > 1)
    .map((image) => (picture.dataset.type * image.width) / image.naturalWidth))"""


def parsed(path):
    return BeautifulSoup(path.read_text("utf8"), "html.parser")


@pytest.fixture
def chapter(book):
    return book / "chapters" / "03_boundary_seeking.html"


def test_the_typefaces_load_with_no_network(visit, chapter):
    loaded = """async () => [...await document.fonts.ready]
        .filter((font) => font.status === "loaded").map((font) => font.family)"""
    assert {"Source Serif 4", "Source Sans 3"} <= set(visit(chapter).evaluate(loaded))


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_figure_has_a_caption_and_labels_that_a_phone_can_show(visit, book, name):
    page = visit(book / f"{name}.html", **PHONE)
    drivers.unfold(page)
    figures = page.locator(".explorer, .book-figure").count()
    assert page.locator("figure:has(.explorer, .book-figure) > figcaption").count() == figures
    page.wait_for_function("[...document.images].every((image) => image.complete)")
    for picture in page.locator(".picture").all():
        alt = picture.locator("img").first.get_attribute("alt")
        assert 10 <= picture.evaluate(SMALLEST_LABEL) < 30, alt


@pytest.mark.parametrize("name", [*CHAPTERS, "chapters/lab", "chapters/api_experiments"])
def test_no_line_of_code_is_cut_off_on_a_laptop(visit, book, name):
    page = visit(book / f"{name}.html", viewport={"width": 1280, "height": 800})
    drivers.unfold(page)
    cut_off = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert page.locator("article :is(pre, .highlight, .cm-scroller)").evaluate_all(cut_off) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_figure_takes_the_colour_of_the_page(visit, chapter, scheme):
    page = visit(chapter, color_scheme=scheme)
    drivers.unfold(page)
    shot = page.locator(".book-figure .picture > img").first.screenshot()
    pixels = np.array(Image.open(io.BytesIO(shot)).convert("RGB"), float).reshape(-1, 3)
    paper = re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))
    np.testing.assert_allclose(np.median(pixels, axis=0), np.array(paper, float), atol=2)
    assert np.ptp(pixels.mean(axis=1)) > 150  # and its ink still shows


def test_equations_and_exercises_are_numbered_by_chapter(chapter):
    page = parsed(chapter)
    assert page.select(".eqno")[0].text.startswith("(3.1)")
    assert page.select(".exercise .caption-number")[0].text.strip() == "Exercise 3.1"


def test_no_exercise_is_folded_away_so_that_the_visible_numbers_skip(book):
    assert [
        name for name in CHAPTERS if parsed(book / f"{name}.html").select(".extra .exercise")
    ] == []


@pytest.mark.parametrize(("right", "verdict"), [("true", "Right"), ("false", "Not so")])
def test_a_prediction_hides_its_answer_until_the_reader_chooses(visit, chapter, right, verdict):
    page = visit(chapter)
    box = page.locator(".predict").first
    hidden = [box.locator("details > p").first, page.locator(".veil p").first]
    for element in hidden:
        assert not element.evaluate("e => e.checkVisibility()")
    box.locator(f"[data-right={right}]").first.click()
    for element in hidden:
        expect(element).to_be_visible()
    expect(box.locator("summary")).to_have_text(verdict)


def test_a_prediction_can_be_skipped_and_hides_nothing_without_javascript(visit, chapter):
    page = visit(chapter)
    page.locator(".predict summary").first.click()
    expect(page.locator(".veil p").first).to_be_visible()
    expect(visit(chapter, java_script_enabled=False).locator(".veil p").first).to_be_visible()


def assert_marked_and_in_view(element):
    expect(element).to_be_in_viewport()
    expect(element).to_have_css("background-color", "rgb(255, 238, 184)")


@pytest.mark.parametrize("inside", [".veil", "details.extra"])
def test_a_link_to_a_hidden_figure_shows_it(visit, book, inside):
    pages = (book / f"{name}.html" for name in CHAPTERS)
    path, figure = next((p, f) for p in pages for f in parsed(p).select(f"{inside} figure"))
    page = visit(path, f"#{figure['id']}")
    assert_marked_and_in_view(page.locator(f"#{figure['id']} > figcaption"))


def test_every_glossary_link_leads_to_a_marked_passage(visit, book):
    links = parsed(book / "chapters" / "glossary.html").select("dd a[href^='0']")
    assert len(links) > 40 and [a["href"] for a in links if "#" not in a["href"]] == []
    page = visit(book / "chapters" / "glossary.html")
    page.locator("#term-Corner + dd a[href^='0']").first.click()
    assert_marked_and_in_view(page.locator("section:target > :is(h2, h3)"))


def test_a_search_hit_leads_to_a_marked_passage(visit, book):
    page = visit(book / "search.html", "?q=standing+still")
    page.locator("#search-results a[href*='06_real']").first.click()
    assert_marked_and_in_view(page.locator(".arrived"))
    expect(page.locator(".arrived")).to_contain_text("standing still")


def test_a_citation_leads_to_the_entry_that_bears_its_name(visit, book):
    entries = parsed(book / "chapters" / "bibliography.html").select(".citation")
    labels = {entry["id"]: re.findall(r"\w+", entry.select(".label")[0].text) for entry in entries}
    for name in [*CHAPTERS, "chapters/glossary"]:
        for link in parsed(book / f"{name}.html").select("article a[href*='bibliography.html#']"):
            label, said = labels[link["href"].partition("#")[2]], re.findall(r"\w+", link.text)
            assert (said[0], said[-1]) == (label[0], label[-1]), name
    page = visit(book / "index.html")
    page.locator("article a", has_text="Hvarfner").first.click()
    assert_marked_and_in_view(page.locator(".citation", has_text="Hvarfner et al. (2024)"))


def test_the_bibliography_is_in_the_order_of_its_labels(book):
    page = parsed(book / "chapters" / "bibliography.html")
    labels = [label.text for label in page.select(".citation > .label")]
    order = ["Gómez", "González", "Šehić", "Siemenn", "Wang et al. (2016)", "Wang et al. (2018)"]
    assert [start for label in labels for start in order if label.startswith(start)] == order


def test_a_wide_figure_stays_clear_of_the_sidebar(visit, chapter):
    page = visit(chapter, viewport={"width": 1366, "height": 800})
    sidebar = page.locator("#pst-primary-sidebar").bounding_box()
    assert page.locator(".explorer").first.bounding_box()["x"] > sidebar["x"] + sidebar["width"] + 8


@pytest.mark.parametrize("name", ["03_boundary_seeking", "06_real_benchmarks"])
def test_a_print_has_all_the_code_and_solutions_and_no_empty_page(visit, book, name):
    def letters(text):
        return re.sub(r"[^a-z0-9]", "", text.lower())

    path = book / "chapters" / f"{name}.html"
    sheets = PdfReader(io.BytesIO(visit(path).pdf(format="A4"))).pages
    texts = [letters(sheet.extract_text()) for sheet in sheets]
    code = parsed(path).select(".cell:not(.tag_hide-input) pre")
    assert any(block.find_parent(class_="tag_solution") for block in code)
    lines = [line for block in code for line in block.text.splitlines()]
    assert [line for line in lines if letters(line) not in "".join(texts)] == []
    assert min(map(len, texts[:-1])) > 500


def test_a_downloaded_notebook_says_what_it_needs(book, tmp_path):
    saved = json.loads((book / "_sources/chapters/06_real_benchmarks.ipynb").read_text("utf8"))
    first = next("".join(cell["source"]) for cell in saved["cells"] if cell["cell_type"] == "code")

    def run(before):
        command = [sys.executable, "-c", before + first]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr

    assert run("") == ""
    assert "pip install -r requirements.txt" in run("import sys; sys.modules['studies'] = None\n")
