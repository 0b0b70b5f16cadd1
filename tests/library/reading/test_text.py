from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mondays import read_table

FILES = Path(__file__).parent / "files"
CLEAN = pd.DataFrame(
    {
        "id": ["007", "012", "130", "044"],
        "Größe (cm)": [172.5, np.nan, 181.0, -1.25],
        "visits": [1, 2, 1200, 0],
        "pain": ["None", "Mild; “some”", None, "Severe, at night"],
        "seen": pd.to_datetime(["2024-01-31", "2024-02-01", None, "2023-12-25"]).as_unit("us"),
        "smokes": [True, False, False, True],
    }
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ","), (";", "."), ("\t", ",")])
@pytest.mark.parametrize(
    "untidy",
    [
        lambda text, sep: text,
        lambda text, sep: text.replace("\n", "\r\n").rstrip(),
        lambda text, sep: text.replace("\n", "\r"),
        lambda text, sep: "Clinic audit, March 2024\n" + text + "\n  \n",
        lambda text, sep: f"Audit{sep * 5}\n{sep * 5}\n" + text.replace("\n", f"\n{sep * 5}\n"),
        lambda text, sep: text.replace("\n", f"{sep}{sep}\n"),
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, encoding, sep, decimal, untidy):
    text = CLEAN.to_csv(index=False, sep=sep, decimal=decimal, lineterminator="\n")
    pd.testing.assert_frame_equal(read(untidy(text, sep).encode(encoding)), CLEAN)


def test_spaces_around_values_and_quotes(read):
    table = read(' a , b \n 1.5 , "x, y" \n 2 ,  "z"\n')
    assert table.to_dict("list") == {"a": [1.5, 2], "b": ["x, y", "z"]}


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"])
def test_dates_in_any_clear_spelling(read, spelling):
    pd.testing.assert_frame_equal(read(CLEAN.to_csv(index=False, date_format=spelling)), CLEAN)


@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.text("abé,;\t\"' ", max_size=8)), max_size=20),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_any_numbers_and_words_survive_a_round_trip(tmp_path_factory, rows, style):
    table = pd.DataFrame([(0.5, "x"), *[(n, f"x{t}x") for n, t in rows]], columns=["n", "word"])
    path = tmp_path_factory.mktemp("round") / "table.csv"
    table.to_csv(path, index=False, sep=style[0], decimal=style[1])
    read = read_table(path, keep_rows=range(len(table) + 2))  # some row may equal a total
    pd.testing.assert_frame_equal(read, table, check_exact=True)


@pytest.mark.parametrize("path", sorted(FILES.glob("r_*")), ids=lambda path: path.name)
def test_whatever_r_writes(path):
    expected = {
        "age": [34, np.nan, 47, 29],
        "weight": [61.5, 82.25, np.nan, 1e5],
        "note": ['said "fine", twice', "Müller", None, "two words"],
        "seen": pd.date_range("2024-03-01", periods=4, unit="us"),
        "at": pd.date_range("2024-03-01 09:30", periods=4, freq="h", unit="us"),
    }
    pd.testing.assert_frame_equal(read_table(path), pd.DataFrame(expected))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("age sbp\n34 120\n51 135\n", {"age": [34, 51], "sbp": [120, 135]}),
        (" age   sbp\n  34   120\n  51    95 \n", {"age": [34, 51], "sbp": [120, 95]}),
        ('"age"\n"1" 34\n"2" 51\n', {"age": [34, 51]}),
        (
            '"age" "n"\n"Ann" 34 1\n"Bob" 51 2\n',
            {"column 1": ["Ann", "Bob"], "age": [34, 51], "n": [1, 2]},
        ),
        (
            "a,b,c\n1,34,ok\n2,51\n3\n",
            {"a": [1, 2, 3], "b": [34, 51, np.nan], "c": ["ok", None, None]},
        ),
        ("a,b\n1,2,\n3,4,\n", {"a": [1, 3], "b": [2, 4]}),
        ("a,b,\n1,2\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        ("name\nAnn Lee\nBob\n", {"name": ["Ann Lee", "Bob"]}),
        ("a, cm;b, kg\n170,5;70,5\n180,2;80,2\n", {"a, cm": [170.5, 180.2], "b, kg": [70.5, 80.2]}),
        ("id,tags\n1,a;b\n2,c;d\n", {"id": [1, 2], "tags": ["a;b", "c;d"]}),
        ('a,b\n"two\nlines",1\n5\'10",2\n', {"a": ["two\nlines", "5'10\""], "b": [1, 2]}),
        ('a,b\n1,"Yes, but\nno, not now"\n', {"a": [1], "b": ["Yes, but\nno, not now"]}),
        ('a\tb\n1\t"fine" she said\n2\tok\n', {"a": [1, 2], "b": ['"fine" she said', "ok"]}),
        ('a,b\n1,"C:\\"\n2,"D:\\"\n', {"a": [1, 2], "b": ["C:\\", "D:\\"]}),
    ],
)
def test_rows_are_split_as_they_were_written(read, content, expected):
    pd.testing.assert_frame_equal(read(content), pd.DataFrame(expected))


@pytest.mark.parametrize(
    "content",
    [
        'id\tnote\tage\n1\t"better\t34\n\n2\tfine\t40\n3\tbad"\t50\n4\tok\t60\n',
        'id,note,age\n1,"better,34\n2,bad",50\n',
        'id,note,age\n1,"better\n2,bad",50\n3,ok,60\n',
        'id,note\n1,"x\n2,y\n3,z\n',
        'id,note\n1,East\n2,"\n3,"\n4,West\n',
    ],
)
def test_a_stray_quotation_mark_swallows_nobody(read, content):
    with pytest.raises(ValueError, match="quotation mark in line [23].*Remove it"):
        read(content, columns=["id"])
    assert (
        len(read(content.replace('"', ""))) == len(content.replace("\n\n", "\n").splitlines()) - 1
    )


@pytest.mark.parametrize(
    "content", ["id,weight\n1,70,5\n2,80,2\n", '"a" "b" "c"\n1 2 3\n4  6\n7 8 9\n']
)
def test_values_never_slip_into_another_column(read, content):
    with pytest.raises(ValueError, match="values, but there are"):
        read(content)


@pytest.mark.parametrize("sep", ["\t", " "])
@pytest.mark.parametrize("rows", ["1,34,120\n2,51,135\n", "Ann,34,120\nBob,51,NA\n"])
def test_a_header_without_its_last_name_shifts_no_column(read, sep, rows):
    with pytest.raises(ValueError, match="If a name is missing, add it"):
        read(f"id,age\n{rows}".replace(",", sep))
    assert read(f"id,age,sbp\n{rows}".replace(",", sep)).age.tolist() == [34, 51]


@pytest.mark.parametrize("ids", [(1, 2), ("P1", "P2")])
def test_rs_unquoted_row_numbers_beside_identifiers(read, ids):
    table = read("id\tage\n1\t{}\t34\n2\t{}\t51\n".format(*ids))
    assert table.to_dict("list") == {"id": list(ids), "age": [34, 51]}


def test_words_and_spaces_need_a_separator(follow):
    assert follow("arm ok\nDrug Yes\nDummy No\n", "unclear", "separator").shape == (2, 2)


def test_only_three_encodings_are_tried(read):
    content = "city,n\nŤažký Ďáblice,1\nPlzeň šťastná,2\n".encode("cp1250")
    with pytest.raises(ValueError, match="encoding="):
        read(content)
    assert read(content, encoding="cp1250").city[0] == "Ťažký Ďáblice"
