"""What can be checked of each page without running it."""

import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from bookbuild.execute.program import is_hidden, parse, program_of
from bookbuild.execute.sampled import read, written
from bookbuild.export.snapshots import typed_facts
from bookbuild.layout import (
    ROOT,
    SNAPSHOTS,
    executable_pages,
    number_of,
    pages,
    snapshot_path,
    source_of,
)

each_page = pytest.mark.parametrize("page", executable_pages())
each_chapter = pytest.mark.parametrize("page", [p for p in pages() if p.startswith("chapters/")])


def cells_of(page):
    return program_of(parse(source_of(page))).cells


def hidden_code(page):
    return "\n".join(cell.source for cell in cells_of(page) if is_hidden(cell))


def test_every_chapter_is_in_the_book_and_every_snapshot_has_a_page():
    assert {f"chapters/{path.stem}" for path in ROOT.glob("chapters/*.md")} <= set(pages())
    assert set(SNAPSHOTS.glob("*.ipynb")) == set(map(snapshot_path, executable_pages()))


@each_page
def test_snapshot_has_the_pages_code(page):
    recorded = nbformat.read(snapshot_path(page), as_version=4).cells
    assert [cell.source for cell in recorded[1:]] == [cell.source for cell in cells_of(page)], (
        f"If the change is meant, run: python make.py snapshots {Path(page).name}"
    )


@each_page
def test_snapshot_has_the_pages_formulas_answers_and_typed_numbers(page):
    recorded = nbformat.read(snapshot_path(page), as_version=4).metadata.facts
    assert recorded == typed_facts(page), "Use {eval} for a result; else record the snapshot again."


@each_page
def test_page_has_hidden_checks(page):
    assert "close(" in hidden_code(page)


@each_page
def test_no_hidden_cell_changes_a_name_that_the_page_goes_on_to_use(page):
    hidden_names = set()
    for cell in cells_of(page):
        code = ast.parse(cell.source)
        if is_hidden(cell):
            hidden_names |= written(code)
        else:
            assert not read(*code.body) & hidden_names, cell.source
            hidden_names -= written(code)


@each_chapter
def test_each_key_is_held_to_an_answer_worked_apart(page):
    keys = re.findall(r"\{key\} .*\n\{eval\}`(.*)`", source_of(page))
    assert len(keys) == source_of(page).count(":::{key}")
    hidden = hidden_code(page)
    assert [key for key in keys if f'assert {key} == "' not in hidden] == []


@each_chapter
def test_each_function_behind_a_slider_is_tried_by_a_hidden_cell(page):
    functions = re.findall(r"(?:\.layer\(|readout=)(\w+)[,)]", source_of(page))
    own = [name for name in functions if f"def {name}(" in source_of(page)]
    hidden = hidden_code(page)
    assert [name for name in own if not re.search(rf"\b{name}\(", hidden)] == []


@each_chapter
def test_a_figures_labelled_lines_are_checked_in_the_next_cell(page):
    for cell, following in pairwise(cells_of(page)):
        labels = re.search(r"label_line\(|\.legend\(", cell.source)
        if labels and re.search(r"\.(plot|step|kdeplot)\(", cell.source):
            checked = re.search(r"line_named\(|height_of\(|\.texts", following.source)
            assert checked and is_hidden(following), f"The figure at line {cell.metadata.line}"


@each_page
def test_output_is_fit_to_read(page):
    for cell in nbformat.read(snapshot_path(page), as_version=4).cells:
        for output in cell.outputs:
            text = output.get("text") or output.data["text/plain"]
            assert not re.search(r"np\.\w+\(|dtype:|\d\.\d{10}|<Axes|^Text\(|\bnan\b", text), text


@each_page
def test_code_fits_the_page(page):
    for cell in parse(source_of(page)).cells:
        if cell.cell_type == "code" and not is_hidden(cell):
            limit = 100 if "hide-input" in cell.metadata.get("tags", []) else 88
            assert [line for line in cell.source.splitlines() if len(line) > limit] == []


@each_chapter
def test_chapter_has_the_books_devices(page):
    source = source_of(page)
    assert source.count("{exercise}") >= 6
    assert source.count("{question}") >= 3
    for device in ("{goals}", "{play}", "{slip}", r"mondays\.(Explorer|Calculator)\("):
        assert re.search(device, source)


@each_page
def test_sampling_is_set_up_before_pytensor_can_complain_of_no_compiler(page):
    code = "\n".join(cell.source for cell in cells_of(page))
    before = code.partition("mondays.set_up_sampling()")[0]
    assert not re.search(r"^(import|from) (bambi|nutpie|pymc|pytensor)", before, re.MULTILINE)


@each_chapter
def test_chapter_has_notes_for_teachers(page):
    assert f"](../{page}.md)\n" in source_of("book/teachers")


def test_no_two_pages_share_a_number():
    numbers = list(map(number_of, executable_pages()))
    assert "" not in numbers and len(set(numbers)) == len(numbers)
