import docx
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

import mondays

AWKWARD = "<b>$x_{$ & co"


@pytest.fixture(scope="module")
def result():
    trial = mondays.load_beat_the_blues()
    trial["arm"] = trial.arm.astype(str).replace({"CBT": AWKWARD, "Usual care": "Usual\x07care"})
    return mondays.report(smf.ols("month_2 ~ arm * episode + baseline", trial).fit())


def test_the_word_file_has_the_text_real_tables_and_the_figure(result, tmp_path):
    result.save(tmp_path / "results.docx")
    document = docx.Document(tmp_path / "results.docx")
    assert any(f"{AWKWARD} for arm" in paragraph.text for paragraph in document.paragraphs)
    assert len(document.inline_shapes) == 1
    comparisons, coefficients, checks = document.tables
    assert comparisons.cell(1, 0).text == f"arm: Usual care vs {AWKWARD}"
    assert len(coefficients.rows) == len(result.coefficients) + 1
    assert len(checks.rows) == len(result.checks) + 1
    page = BeautifulSoup(result._repr_html_().replace("\x07", " "), "html.parser")
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    assert [text.replace("\xa0", " ") for text in cells] == [c.text for c in page(["th", "td"])]


def test_labels_stay_text_in_a_page_and_a_notebook(result, tmp_path):
    result.save(tmp_path / "results.html")
    saved = BeautifulSoup((tmp_path / "results.html").read_text("utf-8"), "html.parser")
    assert saved.img["src"].startswith("data:image/png") and saved.img["alt"]
    for page in (saved, BeautifulSoup(result._repr_html_(), "html.parser")):
        assert page.b is None
        assert AWKWARD in page.td.text
        assert len(page.find_all("table")) == 3


@pytest.mark.parametrize("name", ["results.docx", "results.html"])
def test_it_replaces_only_a_report_that_nobody_has_edited(result, tmp_path, name):
    path = tmp_path / name
    result.save(path)
    result.save(str(path))
    if name.endswith("docx"):
        document = docx.Document(path)
        document.add_paragraph("My discussion.")
        document.save(path)
    else:
        path.write_bytes(path.read_bytes().replace(b"We fitted", b"I fitted"))
    for content in (path.read_bytes(), b"My thesis"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="already exists"):
            result.save(path)
        assert path.read_bytes() == content
    assert list(tmp_path.iterdir()) == [path]


def test_a_path_that_cannot_be_used_is_explained(result, tmp_path):
    with pytest.raises(ValueError, match=r"\.docx or \.html"):
        result.save(tmp_path / "results.pdf")
    with pytest.raises(ValueError, match="no folder"):
        result.save(tmp_path / "missing" / "results.html")


def test_a_saved_report_runs_the_way_that_the_reader_asked_for(tmp_path):
    result = mondays.report(smf.ols("month_2 ~ arm", mondays.load_beat_the_blues()).fit())
    assert "where arm was Usual care" in result.results
    asked = result.compare("arm", reference="Usual care").loc["CBT", "estimate"]
    result.save(tmp_path / "results.html")
    page = BeautifulSoup((tmp_path / "results.html").read_text("utf-8"), "html.parser")
    assert page.td.text == "arm: CBT vs Usual care"
    assert f"a difference of −{-asked:.1f}" in page.text
    assert page.text.count("the coefficients use the formula's own reference, CBT for arm") == 2
    result.compare("arm", reference="CBT")
    assert "where arm was Usual care" in result.results and "Unlike" not in result.methods
