import pytest

from browsing import PATIENCE
from mondays import read_choices


class Tab:
    """A phone's tab, whose clock moves only when a test moves it."""

    def __init__(self, page, folder):
        self.page, self.folder, self.dialogs = page, folder, []
        page.on("dialog", lambda dialog: (self.dialogs.append(dialog.type), dialog.accept()))

    def settle(self):
        """Run the clock until the page takes input. Pictures are decoded in real time."""
        for _ in range(PATIENCE // 10):
            if not self.page.locator(".waiting").count():
                return
            self.page.clock.run_for(100)
        pytest.fail("The page never took input.")

    def open(self, path, ending=""):
        self.page.goto("about:blank")
        self.page.goto(path.as_uri() + ending)

    def press(self, *selectors):
        for selector in selectors:
            self.page.click(selector)
            self.settle()

    def pair(self):
        return self.page.locator("#pair button").all_text_contents()

    def screen(self):
        return self.page.locator("section:visible").get_attribute("id")

    def save(self, button="#save"):
        with self.page.expect_download() as download:
            self.press(button)
        path = self.folder / f"{len(list(self.folder.iterdir()))}.csv"
        download.value.save_as(path)
        return path

    def stored(self, path):
        """Each study's answers, as the researcher would get them."""
        self.open(path, "#researcher")
        studies = range(self.page.locator("#studies button").count())
        return [read_choices(self.save(f"#studies button >> nth={n}")) for n in studies]


@pytest.fixture
def tab(browser, tmp_path):
    context = browser.new_context(has_touch=True, viewport={"width": 375, "height": 700})
    context.set_default_timeout(PATIENCE)
    context.clock.install(time=0)
    context.clock.pause_at(10**6)
    page, problems = context.new_page(), []
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith("http") and problems.append(sent.url))
    (tmp_path / "saved").mkdir()
    yield Tab(page, tmp_path / "saved")
    context.close()
    assert problems == []
