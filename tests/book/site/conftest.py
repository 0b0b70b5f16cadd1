import pytest
from playwright.sync_api import expect

from bookbuild.browser import PAGE_IS_READY
from browsing import DESKTOP, PATIENCE, serving
from firefox import firefox as firefox

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def served(site):
    with serving(site) as address:
        yield address


@pytest.fixture
def visit(site, browser):
    """Open a page, from disk or at `address`. A console error or outside request fails the test."""
    contexts, problems = [], []

    def visit(name, viewport=DESKTOP, theme="light", query="", address=None, touch=False):
        root = address or f"{site.as_uri()}/"
        settings = {"viewport": viewport, "color_scheme": theme, "has_touch": touch}
        contexts.append(browser.new_context(offline=not address, **settings))
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        own = (root, "file:", "blob:", "data:")
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page.goto(f"{root}{name}.html{query}")
        page.evaluate(PAGE_IS_READY)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert problems == []
