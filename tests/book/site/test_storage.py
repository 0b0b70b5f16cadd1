"""From disk, Chromium can give a page a store that keeps nothing. docs/layout.md says why."""

import pytest

from browsing import PATIENCE
from mondays import write_experiment

# Listening for changes opens the store too.
NOTE_THE_ORDER = """
    window.steps = [];
    const noting = (step, call) => function (...given) {
        steps.push(step);
        return call.apply(this, given);
    };
    URL.createObjectURL = noting("wait", URL.createObjectURL);
    const { get } = Object.getOwnPropertyDescriptor(window, "localStorage");
    Object.defineProperty(window, "localStorage", { get: noting("open", get) });
    const listen = addEventListener;
    window.addEventListener = (kind, ...rest) =>
        (kind === "storage" ? noting("open", listen) : listen).call(window, kind, ...rest);
"""


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def test_pages_wait_for_the_browser_before_they_open_its_store(page, site, tmp_path):
    page.add_init_script(NOTE_THE_ORDER)
    experiment = write_experiment(["Tea", "Coffee"], tmp_path / "study.html")
    for path in (experiment, site / "search.html"):
        page.goto(path.as_uri())
        assert page.evaluate("steps")[:2] == ["wait", "open"], path.name


@pytest.mark.release
def test_the_wait_is_enough(page, site, tmp_path):
    """Without it, about one load in a hundred loses its count."""
    built = (site / "search.html").read_text("utf-8")
    opening = built[: built.index("</script>", built.index("localStorage"))]
    count = "localStorage.loads = Number(localStorage.loads ?? 0) + 1"
    (path := tmp_path / "opening.html").write_text(f"{opening};{count}</script>", "utf-8")
    for _ in range(400):
        page.goto("about:blank")
        page.goto(path.as_uri())
    assert page.evaluate("localStorage.loads") == "400"
