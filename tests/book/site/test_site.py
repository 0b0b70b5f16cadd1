"""Every built page, in a real browser, from file:// with the network switched off."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

import mondays
from bookbuild.layout import executable_pages, pages, source_of
from browsing import PHONE, UNFOLD, assert_accessible, each_page_by_release

PROSE = """() => {
    const article = document.querySelector("article.bd-article").cloneNode(true);
    const notProse = "pre, code, script, mjx-container, .sig, .field-list, .cell_output table";
    article.querySelectorAll(notProse).forEach(node => node.remove());
    return article.textContent;
}"""
MARKS = """async live => {
    await live.view.runAsync();
    return [...live.querySelectorAll(".role-mark")].map(mark => mark.innerHTML).join();
}"""
# Each key is read from its solution's own words, and typed into the exercise.
VERDICTS_ON_KEYS = """() => [...document.querySelectorAll(".attempt")].map((form, place) => {
    const key = document.querySelectorAll(".solution .key")[place];
    form.querySelector("input").value = key.textContent.split(": ").at(-1);
    form.requestSubmit();
    return form.querySelector("output").textContent;
})"""
RULES_OF_COLOUR_AND_SIZE = [
    "color-contrast",
    "link-in-text-block",
    "scrollable-region-focusable",
    "button-name",
    "link-name",
    "aria-hidden-focus",
]
each_page = pytest.mark.parametrize("name", pages())


@cache
def ids_in(path):
    return set(re.findall(r'\bid="([^"]+)"', path.read_text("utf-8")))


def assert_links_lead_somewhere(page):
    for link in set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")):
        parts = urlsplit(link)
        if parts.scheme == "file":
            target = Path(url2pathname(parts.path))
            assert target.is_file(), link
            assert not parts.fragment or unquote(parts.fragment) in ids_in(target), link


def assert_all_is_typeset(page):
    assert page.locator(".math:not(:has(mjx-container)), [data-mml-node=merror]").count() == 0
    assert page.locator("mjx-container [fill=red]").count() == 0, "an unknown TeX command"
    assert (
        re.findall(r".{0,30}(?:\$|\\[a-z(\[]|\{\w+\}|:::|\*\*).{0,30}", page.evaluate(PROSE)) == []
    )


def assert_figures_are_described(page):
    for image in page.locator("article img").all():
        assert len(image.get_attribute("alt").split()) >= 5
        assert image.evaluate("img => img.decode().then(() => img.closest('figure').innerText)")


def assert_controls_move_their_charts(page, name):
    assert page.locator(".live:not(.drawn)").count() == 0
    charts = page.locator(".live[data-library=vega]").all()
    assert len(charts) >= len(re.findall(r"^(?:play|calculator)\.show\(", source_of(name), re.M))
    for chart in charts:
        assert chart.locator("input").count()
        for slider in chart.locator("input[type=range]").all():
            start, seen = slider.input_value(), set()
            for key in ("Home", "End"):
                slider.press(key)
                seen.add(chart.evaluate(MARKS))
                assert not re.search(r"undefined|NaN|\bnan\b", chart.inner_html())
            assert len(seen) == 2
            slider.fill(start)
        for box in chart.locator("input[type=text]").all():
            start = box.input_value()
            box.fill("many")
            expect(chart.locator("svg")).to_contain_text("needs a number")
            box.fill(start)
            expect(chart.locator("svg")).not_to_contain_text("needs a number")


@each_page
def test_page_on_a_desktop(visit, name):
    page = visit(name)
    page.evaluate(UNFOLD)
    assert_controls_move_their_charts(page, name)
    assert page.evaluate(VERDICTS_ON_KEYS) == ["Right."] * source_of(name).count(":::{key}")
    assert_all_is_typeset(page)
    assert_figures_are_described(page)
    assert_links_lead_somewhere(page)
    assert_accessible(page)
    assert page.locator(".btn-download-notebook-button").count() == (name in executable_pages())
    assert "checks import" not in page.content()


@each_page_by_release
def test_page_on_a_phone_in_the_dark(visit, name):
    page = visit(name, PHONE, "dark")
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    overflow = "page => page.scrollWidth - page.clientWidth"
    assert page.locator("html").evaluate(overflow) <= 0
    assert page.locator(".bd-article-container").evaluate(overflow) <= 1
    formulas = page.locator("div.math > mjx-container")
    assert formulas.evaluate_all(f"all => all.map({overflow})") == [0] * formulas.count()
    for svg in page.locator(".live > svg").all():
        assert svg.evaluate("svg => svg.clientWidth / svg.getAttribute('width')") > 0.8
    assert_accessible(page, runOnly=RULES_OF_COLOUR_AND_SIZE)


@each_page
def test_page_is_light(site, name):
    html = site / f"{name}.html"
    images = re.findall(r'<img[^>]* src="([^"]+)"', html.read_text("utf-8"))
    assert sum(path.stat().st_size for path in [html, *map(html.parent.joinpath, images)]) < 1.5e6


def test_wrapped_code_keeps_its_indents_and_copies_as_written(visit):
    page = visit("chapters/06-sampling", PHONE)
    listing = page.locator(".cell_input pre", has_text="def drifting_walk")
    assert listing.inner_text().strip() in source_of("chapters/06-sampling")
    starts = listing.locator(".code-line", has_text="back = log_bell").evaluate(
        """line => {
            const rows = new Map();
            const boxes = [...line.children].flatMap(token => [...token.getClientRects()]);
            for (const box of boxes)
                if (!rows.has(Math.round(box.top))) rows.set(Math.round(box.top), box.left);
            return [...rows.values()];
        }"""
    )
    assert len(starts) > 1 and min(starts[1:]) > starts[0]


def test_a_question_marks_itself_by_keyboard(visit):
    question = visit("chapters/02-binomial").locator(".question").first
    for kind, verdict in [("wrong", "No."), ("right", "Right.")]:
        answer = question.locator(f".{kind}").first
        expect(answer.get_by_text(verdict)).to_be_hidden()
        answer.locator("summary").press("Enter")
        expect(answer.get_by_text(verdict)).to_be_visible()


def test_week_11s_experiment_saves_a_file_that_can_be_fitted(visit, tmp_path):
    page = visit("chapters/11-bradley-terry", PHONE)
    frame = page.frame_locator("iframe")
    frame.locator("#start").click()
    for _ in range(10):
        options = frame.locator("#pair:not(.between) button")
        expect(options).to_have_text([re.compile(r"\w")] * 2)
        options.get_by_text(min(options.all_text_contents())).click()
    expect(frame.locator("#ranking li").first).to_have_text("Better sleep (chosen 4 of 4)")
    with page.expect_download() as download:
        frame.locator("#save").click()
    download.value.save_as(tmp_path / "choices.csv")
    wins = mondays.count_wins(mondays.read_choices(tmp_path))
    strengths = mondays.bradley_terry(wins, prior_sd=2).strengths["strength"]
    assert strengths.sort_index().is_monotonic_decreasing


def test_figures_and_equations_are_numbered_by_week(visit):
    page = visit("chapters/02-binomial")
    assert page.locator(".caption-number").first.inner_text().strip() == "Figure 2.1."
    assert page.locator(".eqno").nth(1).inner_text().startswith("(2.2)")
