"""The page, as participants and researchers use it."""

import csv
import shutil
from itertools import combinations

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from browsing import PATIENCE
from firefox import firefox as firefox
from mondays import bradley_terry, count_wins, read_choices, show_experiment, write_experiment

pytestmark = pytest.mark.xdist_group("experiment")
AWKWARD = ["</script><b>bold</b>", 'a, "b"; c', "cats vs dogs", "=1+1", "Ψυχή", "007", "'tis"]
LEAVING_WARNS = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


@pytest.fixture
def study(tmp_path):
    def study(items="ABC", name="study.html", **options):
        return write_experiment(list(items), tmp_path / name, **options)

    return study


@pytest.fixture
def photos(tmp_path):
    paths = [tmp_path / f"IMG_{number}.jpg" for number in range(3)]
    for path in paths:
        Image.new("RGB", (400, 300), "teal").save(path)
    return paths


def test_a_whole_session_by_mouse_touch_and_keyboard_with_a_reload(tab, study):
    texts = {"question": "<i>Which?</i>", "introduction": "<b>1</b>\n2", "closing": "<b>3</b>\n4"}
    tab.open(study(AWKWARD, study="-1", ask_code=True, **texts))
    page = tab.page
    assert page.inner_text("h1") == texts["question"]
    assert page.inner_text("#introduction") == texts["introduction"]
    page.fill("#code", '=HYPERLINK("x")')
    tab.press("#start")
    ways = [
        lambda side: page.click(f"#{side}"),
        lambda side: page.tap(f"#{side}"),
        lambda side: page.keyboard.press(f"Arrow{side.title()}"),
    ]
    expected = []
    for trial in range(21):
        pair = tab.pair()
        if trial == 10:
            page.reload()
            tab.press("#continue")
            assert tab.pair() == pair
        best = min(pair, key=AWKWARD.index)
        page.clock.run_for(2000)
        ways[trial % 3]("left" if best == pair[0] else "right")
        tab.settle()
        expected.append([*pair, best])

    ranking = page.locator("#ranking li").all_text_contents()
    assert ranking == [f"{name} (chosen {6 - place} of 6)" for place, name in enumerate(AWKWARD)]
    assert page.inner_text("#closing") == texts["closing"] and page.locator("b, i").count() == 0
    choices = read_choices(saved := tab.save())
    assert choices[["left", "right", "choice"]].to_numpy().tolist() == expected
    assert {frozenset(row[:2]) for row in expected} == set(map(frozenset, combinations(AWKWARD, 2)))
    assert choices.seconds.between(2, 2.2).all()
    assert {*choices.participant, *choices.study} == {'=HYPERLINK("x")', "-1"}
    with saved.open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    assert not [c for row in rows for c in row[:5] + row[6:10] if c[0] in "=+-@0<"]
    fit = bradley_terry(count_wins(choices), prior_sd=2)
    assert fit.strengths.strength.sort_values(ascending=False).index.tolist() == AWKWARD


def test_a_whole_session_in_firefox(firefox, study, photos):
    def press(*selectors):
        for selector in selectors:
            firefox.click(selector)
            firefox.wait_for("!document.querySelector('.waiting')")

    address = study([*photos[:2], "=1+1"], study="Baseline", allow_ties=True).as_uri()
    names = "[...document.querySelectorAll('#pair button > *')].map(e => e.alt ?? e.textContent)"
    firefox.goto(f"{address}?participant=007")
    press("#start", "#left", "#undo")
    pairs = [firefox.evaluate(names)]
    press("#right")
    assert firefox.evaluate(LEAVING_WARNS)
    firefox.goto(address)
    press("#continue")
    pairs.append(firefox.evaluate(names))
    firefox.type("\ue012")  # the left arrow
    firefox.wait_for("!document.querySelector('.waiting')")
    pairs.append(firefox.evaluate(names))
    press("#tie", "#save")
    choices = read_choices(own_file := firefox.saved_file())
    assert choices[["left", "right"]].to_numpy().tolist() == pairs
    assert choices.choice.tolist() == [pairs[0][1], pairs[1][0], "tie"]
    assert {*choices.participant, *choices.study} == {"007", "Baseline"}

    press("#finish")
    firefox.goto("about:blank")
    firefox.goto(f"{address}#researcher")
    press("#studies button")
    assert firefox.saved_file().read_bytes() == own_file.read_bytes()
    assert firefox.errors == []


@pytest.mark.parametrize("gap", [0, 300, 400, 500])
def test_a_double_click_tap_or_press_is_one_answer(tab, study, gap):
    tab.open(study("ABCD", pairs_each=4))
    tab.press("#start")
    page, box = tab.page, tab.page.locator("#left").bounding_box()
    spot = box["x"] + 40, box["y"] + 40
    ways = [page.mouse.click, page.touchscreen.tap, lambda *_: page.keyboard.press("ArrowLeft")]
    for pair, way in enumerate(ways, 2):
        way(*spot)
        page.clock.run_for(gap)
        way(*spot)
        tab.settle()
        assert page.text_content("#count") == f"Pair {pair} of 4"
    # After the last pair, the second click could land on any of the last screen's buttons.
    page.click("#left")
    page.clock.run_for(gap)
    page.dispatch_event("#undo-last", "click")
    assert tab.screen() == "end"


def test_an_answer_can_be_undone_even_after_it_was_saved(tab, study):
    tab.open(study())
    tab.press("#start")
    first = tab.pair()
    assert tab.page.is_disabled("#undo")
    tab.press("#left", "#undo")
    assert tab.pair() == first and tab.page.is_disabled("#undo")
    tab.press("#right")
    tab.save("#save-early")
    tab.press("#carry-on", "#left", "#left")
    tab.save()
    tab.press("#undo-last", "#right")
    tab.save()
    with pytest.warns(UserWarning, match="counted once"):
        choices = read_choices(tab.folder)
    assert (choices.choice == choices.left).tolist() == [False, True, False]


def test_people_who_share_a_device_are_not_merged_shown_or_erased(tab, study):
    tab.open(path := study("ABCDEFGH", pairs_each=3))
    tab.press("#start", "#left", "#left")
    tab.open(path)
    assert tab.screen() == "returning" and tab.page.inner_text("#answered") == "2 of 3"
    tab.press("#someone-new", "#start", "#right", "#right", "#right")
    tab.open(path)
    assert tab.screen() == "welcome" and tab.page.locator("li").count() == 0
    tab.press("#start", "#left", "#left", "#left")
    tab.dialogs.clear()
    tab.press("#finish")
    assert tab.dialogs == ["confirm"] and tab.page.locator("li").count() == 0

    [choices] = tab.stored(path)
    sides = (choices.choice == choices.left).groupby(choices.person, sort=False).agg(list)
    assert sides.tolist() == [[True] * 2, [False] * 3, [True] * 3]
    assert len(choices[["left", "right"]].drop_duplicates()) > 3
    tab.page.reload()
    assert tab.screen() == "welcome"


def test_a_second_tab_takes_a_sitting_over(tab, study):
    tab.open(path := study())
    tab.press("#start", "#left")
    other = type(tab)(tab.page.context.new_page(), tab.folder)
    other.open(path)
    other.press("#continue", "#right")
    tab.page.wait_for_selector("#returning")
    tab.settle()
    tab.press("#continue")
    assert tab.page.text_content("#count") == "Pair 3 of 3"


def test_only_a_file_proves_that_answers_were_saved(tab, study):
    tab.open(path := study())
    assert not tab.page.evaluate(LEAVING_WARNS)
    tab.press("#start", "#left")
    part = tab.save("#save-early")
    tab.press("#carry-on", "#left", "#left")
    whole = tab.save()
    assert "cannot tell" in tab.page.inner_text("#download-note")
    assert tab.page.evaluate(LEAVING_WARNS)
    tab.press("#finish")
    assert not tab.page.evaluate(LEAVING_WARNS)

    tab.press("#start", "#right")
    tab.open(path, "#researcher")
    for file, note in [
        (part, "0. Still in this browser: 2"),
        (whole, "1. Still in this browser: 1"),
    ]:
        tab.page.set_input_files("#saved-files", file)
        tab.page.get_by_text(f"removed: {note}").wait_for()
        tab.settle()
    [rest] = tab.stored(path)
    assert rest.choice.tolist() == rest.right.tolist()


def test_answers_outlast_the_screen_in_a_browser_that_will_not_store_them(tab, study):
    tab.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full'); }")
    tab.open(study("AB"))
    tab.press("#start", "#left", "#finish")
    assert tab.page.is_visible("#no-storage") and tab.page.evaluate(LEAVING_WARNS)
    tab.page.evaluate("location.hash = 'researcher'")
    tab.page.wait_for_selector("#researcher")
    tab.settle()
    assert len(read_choices(tab.save("#studies button"))) == 1


def test_a_reworded_or_copied_page_starts_afresh_and_loses_nothing(tab, study, tmp_path):
    tab.open(study(study="Baseline"))
    tab.press("#start", "#left")
    pages = [
        lambda: shutil.copy(tmp_path / "study.html", tmp_path / "100% copy.html"),
        lambda: study("XYZ", study="Baseline", question="Reworded?"),
        lambda: study(study="Follow-up"),
    ]
    for make in pages:
        tab.open(path := make())
        assert tab.screen() == "welcome"
        tab.press("#start", "#left")
    found = tab.stored(path)
    assert [table.study[0] for table in found] == ["Baseline"] * 3 + ["Follow-up"]
    assert found[0].choice[0] in "ABC" and found[2].choice[0] in "XYZ"
    with pytest.raises(ValueError, match="different studies: 'Baseline', 'Follow-up'"):
        read_choices(tab.folder)
    with pytest.warns(UserWarning) as caught:
        assert len(read_choices(tab.folder, study="Baseline")) == 3
    assert "100% copy.html" in str(caught[0].message) and "Reworded?" in str(caught[1].message)


def test_a_links_code_belongs_to_one_person(tab, study):
    tab.open(path := study(), "?participant=007")
    tab.press("#start", "#left")
    tab.open(path, "?participant=B%2012")
    assert tab.screen() == "welcome"
    tab.press("#start", "#left")
    tab.open(path, "?participant=007")
    tab.press("#someone-new", "#start")
    for refused in (" ", "a;=1+1"):
        assert tab.screen() == "welcome"
        tab.page.fill("#code", refused)
        tab.press("#start")
    tab.page.fill("#code", " NA ")
    tab.press("#start", "#left")
    assert tab.stored(path)[0].participant.tolist() == ["007", "B 12", "NA"]


def test_saving_comes_before_a_long_ranking_that_weighs_the_evidence(tab, study):
    tab.open(study([f"Item\n{n}" for n in range(40)]))
    tab.press("#start")
    assert tab.page.inner_text("#left").startswith("Item\n")
    # Item 0 wins 4 of 5, item 6 wins 1 of 1, and all the others are seen.
    pairs = [[0, 1], [0, 2], [0, 3], [0, 4], [5, 0], *([n, n + 1] for n in range(6, 40, 2))]
    tab.page.evaluate("pairs => { sitting.pairs = pairs }", pairs)
    tab.press(*["#left"] * len(pairs))
    ranking = tab.page.locator("#ranking li").all_inner_texts()
    assert len(ranking) == 40 and ranking[0] == "Item\n0 (chosen 4 of 5)"
    assert 0 < tab.page.locator("#save").bounding_box()["y"] < 200
    assert read_choices(tab.save()).choice[0] == "Item 0"


def test_pictures_fill_a_phone_and_are_timed_from_when_both_are_drawn(tab, study, photos):
    tab.page.add_init_script("""
        const decode = Image.prototype.decode, late = new Promise((go) => window.release = go);
        Image.prototype.decode = async function () {
            if (this.closest("#right")) await late;
            return decode.call(this);
        };""")
    tab.open(study(photos, allow_ties=True))
    tab.page.click("#start")
    tab.page.clock.run_for(5000)
    tab.page.keyboard.press("ArrowLeft")
    assert not tab.page.is_visible("#left img")
    tab.page.evaluate("release()")
    tab.settle()
    for side in ("left", "right"):
        box = tab.page.locator(f"#{side} img").bounding_box()
        assert box["width"] > 330 and box["height"] > 240
    box = tab.page.locator("#undo").bounding_box()
    assert box["y"] + box["height"] < 700
    tab.press("#tie", "#left", "#left")
    assert tab.page.locator("#ranking img").count() == 3
    assert "IMG" not in tab.page.inner_text("#end")
    choices = read_choices(tab.save())
    assert choices.choice[0] == "tie" and choices.seconds.max() < 0.2


def test_every_screen_is_accessible(browser, study):
    page, path = browser.new_page(color_scheme="dark"), study("ABCD", ask_code=True)
    page.on("dialog", lambda dialog: dialog.accept())
    steps = {
        "welcome": lambda: page.goto(f"{path.as_uri()}?participant=1"),
        "trial": lambda: (page.click("#start"), page.click("#left")),
        "end": lambda: page.click("#save-early"),
        "returning": page.reload,
        "researcher": lambda: page.evaluate("location.hash = 'researcher'"),
    }
    page.set_default_timeout(PATIENCE)
    for screen, step in steps.items():
        step()
        page.wait_for_selector(f"body:not(.waiting) #{screen}")
        assert Axe().run(page, options={"preload": False}).response["violations"] == []


def test_an_embedded_page_follows_the_theme_around_it(tab, study, tmp_path, monkeypatch):
    shown = {}
    monkeypatch.setattr("IPython.display.display", lambda output, raw: shown.update(output))
    show_experiment(study())
    host = tmp_path / "host.html"
    host.write_text(f'<html data-theme="dark"><body>{shown["text/html"]}', "utf-8")
    tab.open(host)
    root = tab.page.frame_locator("iframe").locator("html")
    scheme = "root => getComputedStyle(root).colorScheme"
    assert root.evaluate(scheme) == "dark"
    tab.page.evaluate("document.documentElement.dataset.theme = 'light'")
    assert root.evaluate(scheme) == "light"
    tab.page.evaluate("document.body.dataset.jpThemeLight = 'false'")
    assert root.evaluate(scheme) == "dark"
