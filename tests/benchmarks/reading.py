"""The site in Chromium, from a local server: each chapter, then search and a calculator grown."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path
from unittest import mock

from inputs import calculate
from playwright.sync_api import sync_playwright

from bookbuild.browser import PAGE_IS_READY, find_browser, launch
from bookbuild.layout import SITE, pages
from browsing import serving

NOTE_MATHEMATICS = """addEventListener("DOMContentLoaded", () => {
    window.typeset = window.MathJax?.startup?.promise.then(() => performance.now());
})"""
LOADED = """async () => [
    performance.getEntriesByName("first-contentful-paint")[0].startTime,
    await window.typeset,
    performance.getEntries()
        .filter(entry => ["navigation", "img"].includes(entry.initiatorType))
        .reduce((bytes, entry) => bytes + entry.decodedBodySize, 0) / 1e6,
]"""
ENTER = """async (control, value) => {
    const start = performance.now();
    control.value = value;
    control.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - start;
}"""
CALCULATOR = """<!doctype html><meta charset="utf-8"><main>
<div class="live" data-library="vega"><script type="application/json">{}</script></div></main>
<script src="_static/lib/vega.js"></script><script src="_static/live.js"></script>"""
# Common and rare words, a term, a question, a slip, and the first letter of any search.
QUERIES = ("the model", "odds ratio", "why are my intervals so wide", "heterog", "liklihood", "p")


def visit(browser, address):
    """A page that is ready, from an empty cache, and the milliseconds that it took."""
    page = browser.new_page()
    page.add_init_script(NOTE_MATHEMATICS)
    page.goto(address, timeout=0)
    page.evaluate(PAGE_IS_READY)
    return page, page.evaluate("performance.now()")


def answer_time(control):
    control.scroll_into_view_if_needed()
    if control.get_attribute("type") == "range":
        values = [control.get_attribute("min"), control.get_attribute("max")]
    else:
        # A little less than a box's starting value is within its limits, so there is a result.
        values = [0.75 * float(control.input_value()), control.input_value()]
    return statistics.median(control.evaluate(ENTER, value) for value in values * 3)


def slowest(page, kind):
    """The milliseconds from changing a slider or a text box to seeing the result."""
    controls = page.locator(f".vega-bind input[type={kind}]").all()
    return max(map(answer_time, controls), default=None)


def chapters(browser):
    print("  goals: mathematics within 2,000 ms, a slider or a calculator within 100 ms, 1.5 MB")
    with serving(SITE) as site:
        for name in (page for page in pages() if page.startswith("chapters/")):
            page, _ = visit(browser, f"{site}{name}.html")
            text, mathematics, size = page.evaluate(LOADED)
            waits = {"text": text, "mathematics": mathematics}
            waits |= {"slowest slider": slowest(page, "range"), "calculator": slowest(page, "text")}
            shown = ", ".join(f"{what} {ms:4.0f} ms" for what, ms in waits.items() if ms)
            print(f"  {name[9:]:29} {size:.2f} MB, {shown}", flush=True)
            page.close()


def search(browser, folder, site, k):
    """The index holds k copies of every page."""
    script = Path("_static", "lib", "text.js")
    opening, text = (SITE / script).read_text("utf-8").removesuffix(";").split("=", 1)
    copies = {f"{page}{i}": parts for page, parts in json.loads(text).items() for i in range(k)}
    (folder / script).write_text(f"{opening}={json.dumps(copies, separators=(',', ':'))}", "utf-8")
    page, load = visit(browser, f"{site}search.html")
    times = [page.locator("article input").evaluate(ENTER, query) for query in QUERIES]
    assert page.locator("#search-results li").count()
    page.close()
    return (
        f"load {load:5.0f} ms, query {statistics.median(times):4.0f} ms, slowest {max(times):.0f}"
    )


def calculator(browser, folder, site, k):
    with mock.patch("mondays.figures.live.display_live") as display:
        calculate(20 * k)
    _, spec, _ = display.call_args.args
    (folder / "calculator.html").write_text(CALCULATOR.format(json.dumps(spec)), "utf-8")
    page, load = visit(browser, f"{site}calculator.html")
    taken = slowest(page, "text")
    page.close()
    return f"load {load:5.0f} ms, answer {taken:3.0f} ms"


def grown(browser):
    with tempfile.TemporaryDirectory() as folder, serving(folder) as site:
        shutil.copytree(SITE / "_static", Path(folder, "_static"))
        shutil.copy(SITE / "search.html", folder)
        for measure, grows in [(search, "passages"), (calculator, "formulas")]:
            for k in (1, 10, 100):
                name = f"{measure.__name__}, {k}× the {grows}"
                print(f"  {name:29} {measure(browser, Path(folder), site, k)}", flush=True)


def run():
    if not (find_browser() and SITE.exists()):
        print("  skipped: needs Chromium, and `python make.py book` first")
        return
    with sync_playwright() as playwright:
        browser = launch(playwright)
        chapters(browser)
        grown(browser)
