"""What the browser tests share."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe

from bookbuild.layout import pages, source_of

PATIENCE = 120_000  # milliseconds
PHONE = {"width": 375, "height": 700}
DESKTOP = {"width": 1300, "height": 900}
UNFOLD = "document.querySelectorAll('article details').forEach(fold => fold.open = true)"
# axe takes long over a figure's strokes, which it ignores, and over like tokens in like boxes.
DROP_REPETITION = """() => {
    document.querySelectorAll("article svg > g").forEach(strokes => strokes.remove());
    const seen = new Set();
    for (const token of document.querySelectorAll("article pre span")) {
        const kind = `${token.className} ${token.closest(".box, .cell")?.className}`;
        if (seen.has(kind)) token.replaceWith(token.textContent);
        seen.add(kind);
    }
    document.querySelectorAll("article pre").forEach(code => code.normalize());
}"""
TARGET_IS_IN_VIEW = """() => {
    const target = document.querySelector(":target");
    const top = target?.getBoundingClientRect().top;
    return target?.checkVisibility() && top >= 0 && top < innerHeight;
}"""


# A pass over every page is slow, so the ordinary tests try only these on a phone.
SAMPLE_PAGES = ("book/welcome", "book/own-data", "chapters/02-binomial")
each_page_by_release = pytest.mark.parametrize(
    "name",
    [
        name if name in SAMPLE_PAGES else pytest.param(name, marks=pytest.mark.release)
        for name in pages()
    ],
)


def pages_with(text):
    return [page for page in pages() if text in source_of(page)]


def assert_accessible(page, **only):
    options = {"resultTypes": ["violations"], "iframes": False, "preload": False, **only}
    page.evaluate(DROP_REPETITION)
    found = Axe().run(page, options=options).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert not serious, [(v["id"], node["html"][:200]) for v in serious for node in v["nodes"][:3]]


@contextmanager
def serving(folder):
    """The address of a server for the folder, on this machine alone."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
