from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from mondays import read_table

FIRST, SECOND = "P1,31,11\nP2,45,17\n", "P3,52,13\nP4,38,24\n"


@pytest.mark.parametrize(
    "body",
    [
        FIRST + SECOND + "Total (n=4),166,65\n",
        FIRST + SECOND + "Gesamt,166,65\n",
        FIRST + SECOND + "合計,166,65\n",
        FIRST + SECOND + "\n,166,65\n",
        FIRST + SECOND + ",41.5,16.25\n,9.0,5.7\n",
        FIRST + SECOND + "Moyenne,41.5,16.3\nSD,9,5.7\nMin,31,11\nN,4,4\n",
        FIRST + SECOND + "Mean (SD),41.5 (9.0),16.3 (5.7)\n",
        FIRST + "Total,76,28\n" + SECOND + "Total,90,37\nGrand total,166,65\n",
        FIRST + ",76,28\n" + SECOND + ",90,37\n",
        "All,166,65\n" + FIRST + SECOND,
        FIRST + "id,age,score\n" + SECOND,
        "Drug arm,,\n" + FIRST + "Placebo arm,,\n" + SECOND,
        FIRST + SECOND + "Collected in March 2024\n",
    ],
)
@pytest.mark.parametrize("columns", [None, ["age"]])
def test_the_advice_leaves_exactly_the_people(follow, body, columns):
    content = "id,age,score\n" + body
    message = "looks like a summary|row 1 or in row 2"
    if body.startswith("Drug arm"):  # the first heading could also be a second row of names
        table = follow(content, message, "skip_rows", columns=columns, skip_rows=[2])
    else:
        table = follow(content, message, "skip_rows", columns=columns)
    assert table.age.tolist() == [31, 45, 52, 38]


@pytest.mark.parametrize(
    ("content", "people"),
    [
        ("age\n31\n45\n52\n38\n166\n", 4),
        ("age\n31\n45\n52\n38\n41.5\n", 4),
        ("fell\n0\n0\n1\n1\n0\n1\n0.5\n", 6),
        ("age\n31\n45\n52\n128\n38\n40\n47\n125\n", 6),
        ("id,age\nP1,31\nP2,32\nGesamt,63\n", 2),
        ("id,age\n1047,31\n1001,45\n1093,52\nMedianwert,45\n", 3),
        ("id,fell\nP1,Yes\nP2,No\nP3,Yes\n,2\n", 3),
        ("name,age\nAnn,31\nBob,45\nCy,52\n\nConfidential\n", 3),
        ("days,fell\n8,Yes\n1,No\n0,No\n2,No\n6,Yes\n17,\n", 5),
        ("fell\n" + "1\n0\n" * 9 + "9\n", 18),
        ("name,age\nAnn,31\nBob,45\nCy,52\nDi,38\nSumme,166\n", 4),
        ("id,age\n1,31\n2,45\n3,52\n4,38\n5,166\n", 4),
        ("arm,id,age\nA,P1,31\nA,P2,45\nA,,38\nB,P3,52\nB,P4,39\nB,,45.5\n", 4),
    ],
)
def test_a_summary_is_known_without_its_label(follow, content, people):
    assert len(follow(content, "looks like a summary", "skip_rows")) == people
    assert (
        len(follow(content, "looks like a summary", "keep_rows", text=["id"] * ("id," in content)))
        == len(content.split()) - 1
    )


A, B = "34,120\n51,135\n47,128\n", "62,150\n29,118\n40,122\n"


def labelled(label, rows):
    return "".join(f"{label},{row}\n" for row in rows.split())


NAMED = "".join(map(labelled, ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"], (A + B).split()))


@pytest.mark.parametrize(
    "body",
    [
        A + B + "44,129\n",
        A + B + "6,6\n",
        A + B + "43.8,128.8\n12.0,12.1\n29,118\n62,150\n",
        "43.8,128.8\n12.0,12.1\n" + A + B,
        A + "44,127.67\n" + B + "43.67,130\n",
        "132,383\n" + A + "131,390\n" + B,
        labelled("A", A + "44,127.7") + labelled("B", B + "43.7,130"),
        labelled("A", A) + "Moyenne A,44,128\n" + labelled("B", B) + "Moyenne B,44,130\n",
        labelled("A", A) + labelled("B", B) + "A,44,127.7\nB,43.7,130\n",
        NAMED + "Odchylenie,12.0,12.1\n",
        NAMED + "Min,29,118\nMax,62,150\n",
        NAMED + "Kleinster,29,118\nGrößter,62,150\n",
        A + B + "29,118\n62,150\n",
        labelled("A", A) + labelled("B", B) + "Mediana,43.5,125\n",
        "Controls,,\n" + NAMED.replace("Di", "Patients,,\nDi"),
    ],
)
def test_summaries_and_headings_in_a_table_without_identifiers(follow, body):
    header = "who,age,sbp\n" if body[0].isalpha() else "age,sbp\n"
    table = follow(header + body, "looks like a summary", "skip_rows")
    assert table.age.tolist() == [34, 51, 47, 62, 29, 40]


@pytest.mark.parametrize(
    "summaries",
    [
        ["n,6,6"],
        ["Anzahl,6,6", "Mittel,0.5,3", "Streuung,0.5,1.4"],
        [",0,1", ",1,5"],
        ["Med,0.5,3"],
    ],
)
def test_summaries_of_ticks_and_ratings_are_known_by_having_no_category(follow, summaries):
    people = labelled("Drug", "1,4 0,2 1,5") + labelled("Dummy", "0,1 0,3 1,3")
    table = follow("arm,fell,mood\n" + people + "\n".join([*summaries, ""]), "summary", "skip_rows")
    assert table.mood.tolist() == [4, 2, 5, 1, 3, 3]


def test_answers_that_go_together_are_not_taken_for_summaries(read):
    rng = np.random.default_rng(0)
    for rows in [4, 6, 10, 30, 200] * 8:
        answers = 3 + rng.normal(size=(rows, 1)) + rng.normal(0, 0.3, (rows, 8))
        table = pd.DataFrame(answers.round().clip(1, 5).astype(np.int64)).add_prefix("q")
        pd.testing.assert_frame_equal(read(table.to_csv(index=False)), table)


def test_every_one_of_many_subtotals_is_named(follow):
    ages = np.random.default_rng(1).integers(20, 80, (40, 5))
    lines = [
        line
        for n, group in enumerate(ages)
        for line in [*(f"P{5 * n + k},{age}" for k, age in enumerate(group)), f",{group.sum()}"]
    ]
    table = follow("\n".join(["id,age", *lines, ""]), "summary", "skip_rows")
    assert table.age.tolist() == ages.ravel().tolist()


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n1,10\n2,20\n3,30\n",
        "id,age\nP1,31\nP2,\nP3,52\nP3b,38\nP4,\n",
        "knee,age\nTotal,61\nPartial,70\nTotal,58\nPartial,66\n",
        "name,age\nAnn,31\nMax,45\nMary-Jo Lee,\nBob,38\n",
        "day,cases\n1,1\n2,1\n3,2\n4,4\n5,8\n6,16\n",
        "arm,a,b\nA,,\nA,1,5\nA,2,7\nB,,\nB,4,4\nB,1,6\n",
        "dose\n1\n2\n4\n8\n16\n",
    ],
)
def test_a_record_that_is_a_little_unusual_is_read(read, content):
    assert len(read(content)) == content.count("\n") - 1


@pytest.mark.parametrize(("low", "high"), [(0, 1), (1, 5), (0, 9)])
def test_small_tables_of_small_numbers_are_not_stopped(read, low, high):
    rng = np.random.default_rng(0)
    for _ in range(40):
        table = pd.DataFrame(rng.integers(low, high + 1, rng.integers([3, 1], [12, 5]))).add_prefix(
            "q"
        )
        pd.testing.assert_frame_equal(read(table.to_csv(index=False)), table)


def test_the_books_own_data_are_read_whole():
    paths = [path for path in files("mondays.data").iterdir() if path.name.endswith(".csv")]
    assert paths
    for path in paths:
        assert read_table(path).shape == pd.read_csv(path).shape


@pytest.mark.parametrize("content", ["a,b,c\n1,2,3\n4,5", "id,sbp\n" + "1,120\n" * 30 + "2,13"])
def test_a_file_that_ends_in_the_middle_of_a_row(follow, content):
    assert len(follow(content, "cut short", "keep_rows")) == content.count("\n")
