"""The site's main checks, in Firefox, from disk."""

import pytest

from bookbuild.browser import PAGE_IS_READY
from browsing import TARGET_IS_IN_VIEW, UNFOLD, each_page_by_release, pages_with
from firefox import END, ENTER

pytestmark = pytest.mark.xdist_group("firefox")
FAULTS = """({
    untypeset: document.querySelectorAll(".math:not(:has(mjx-container))").length,
    undrawn: document.querySelectorAll(".live[data-library=vega]:not(.drawn)").length,
    overflow: Math.max(0, document.documentElement.scrollWidth - innerWidth),
})"""


@pytest.fixture
def open_page(site, firefox):
    def open_page(name, query=""):
        firefox.resize(375, 700)
        firefox.goto((site / f"{name}.html").as_uri() + query)
        firefox.evaluate(f"({PAGE_IS_READY})()")

    firefox.errors.clear()
    yield open_page
    assert firefox.errors == []


def text_of(selector):
    return f"document.querySelector('{selector}')?.textContent"


@each_page_by_release
def test_page_is_typeset_and_drawn_on_a_phone(firefox, open_page, name):
    open_page(name)
    firefox.evaluate(UNFOLD)
    assert firefox.evaluate(FAULTS) == {"untypeset": 0, "undrawn": 0, "overflow": 0}


def test_a_slider_and_a_calculator_respond(firefox, open_page):
    open_page(pages_with("mondays.Explorer(")[0])
    before = firefox.evaluate(text_of(".live svg"))
    firefox.type(END, into=".live input")
    firefox.wait_for(f"{text_of('.live svg')} != {before!r}")
    open_page("chapters/03-bayes-theorem")
    for name, typed in {"prevalence": "2", "sensitivity": "90", "specificity": "97"}.items():
        firefox.type(typed, into=f"[name=typed_{name}]")
    firefox.wait_for(f"{text_of('.live:has([name=typed_prevalence]) svg')}.includes('38.0%')")


def test_an_answer_is_marked_and_remembered_and_a_term_is_defined(firefox, open_page):
    open_page(name := pages_with(":::{key}")[0])
    key = firefox.evaluate("document.querySelector('.attempt').dataset.value")
    firefox.type(key + ENTER, into=".attempt input")
    firefox.wait_for(f"{text_of('.attempt output')} == 'Right.'")
    open_page(name)
    assert firefox.evaluate(text_of(".attempt output")) == "Right."
    firefox.type("", into="article a:has(> .std-term)")
    firefox.wait_for("document.querySelector('#definition').checkVisibility()")


def test_a_search_lands_on_its_passage(firefox, open_page):
    open_page("search", "?q=p+value")
    link = firefox.wait_for("document.querySelector('#search-results [href*=\"02-\"]')?.href")
    firefox.goto(link)
    firefox.evaluate(f"({PAGE_IS_READY})()")
    assert firefox.evaluate(f"({TARGET_IS_IN_VIEW})()")


@pytest.mark.parametrize("suffix", [".ipynb", ".csv", ".whl"])
def test_a_file_is_saved(site, firefox, open_page, suffix):
    open_page("book/downloads")
    firefox.click(f"article a[href$='{suffix}']")
    saved = firefox.saved_file()
    assert saved.read_bytes() == next(site.rglob(saved.name)).read_bytes()
