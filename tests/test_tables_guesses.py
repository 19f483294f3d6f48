"""A guess never silently drops, changes or invents a value, and the option it asks for works."""

import argparse
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from test_tables import BARE, CLEAN, EUROPEAN, REFERENCE, each_line, read, workbook

from comanifold_lite import read_table, tables
from comanifold_lite.cli import reading

VALUES = [[1.5, 2, 3], [2.5, 5, 1], [4.5, 1, 7], [3.5, 2, 2]]


def table(heads, *firsts):
    columns = [*firsts, *zip(*VALUES, strict=True)]
    return "\n".join([heads, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def choices(content, **options):
    """The choices of the error, once its flags are shown to say the same."""
    with pytest.raises(tables.Choice) as caught:
        read(content, **options)
    reading.add_arguments(parser := argparse.ArgumentParser())
    ways = str(caught.value).rpartition(" Use ")[2].split(" or ")
    printed = [" ".join(re.findall(r" \((--.*?)\)(?: and |\.?$)", way)) for way in ways]
    for choice, flags in zip(caught.value.choices, printed, strict=True):
        parsed = reading.options_from(parser.parse_args(shlex.split(flags)))
        for name, value in choice.items():
            assert parsed[name] == (list(value) if isinstance(value, tuple) else value)
    return caught.value.choices


@pytest.mark.parametrize("heads", ["drug,100,10,1", "strain,0.0,0.5,1.0", "film,318,50,296"])
def test_numbers_above_the_columns_are_asked_about(heads):
    text = table(heads, "abcd")
    assert choices(text) == [{"header": True}, {"header": False}]
    assert list(read(text, header=True)) == heads.split(",")[1:]
    assert read(text, header=False).shape == (5, 3)


def test_doses_above_unlabeled_rows_are_asked_about():
    assert {"header": True} in choices(table("1000,100,30"))


def test_two_header_lines():
    text = table("gene,Ctrl,Ctrl,Drug\ntime,0,24,0", "abcd")
    frame = read(text, **choices(text)[0])
    assert list(frame) == ["Ctrl 0", "Ctrl 24", "Drug 0"]
    assert_array_equal(frame, VALUES)


def test_a_workbooks_numbers_keep_their_values_beside_text():
    rows = [["i", "p", "q"], ["a", 1.234, "2,5"], ["b", 2.125, "1.003,5"], ["c", "1.234", 1.234]]
    assert_array_equal(read(workbook(s=rows)), [[1.234, 2.5], [2.125, 1003.5], [1234, 1.234]])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("sample_id", ["007", "012", "003", "010"]),
        ("zip", ["10001", "02139", "02139", "94110"]),
        ("barcode", [f"123456789012345678{k}" for k in range(4)]),
        ("subject_id", ["1007", "1007", "2210", "2210"]),
        ("participant", ["1043", "", "1102", "1007"]),
    ],
)
def test_identifiers_are_not_measurements(name, cells):
    text = table(f"name,{name},p,q,r", "abcd", cells)
    numeric, notes = tables.split(read(text))
    assert_array_equal(numeric, VALUES)
    assert notes[name].fillna("").tolist() == cells
    assert read(text, numbers=name)[name].iloc[0] == float(cells[0])


def test_a_long_identifier_beyond_the_sample():
    text = "name,code no,x\n" + "a,17,1.5\n" * 200 + "b,1234567890123456789,2\n"
    assert read(text)["code no"].iloc[-1] == "1234567890123456789"


def test_a_long_table_of_numbers():
    lines = [f"{u},{i},{(u * i) % 5}.5,{9000 + u * i}" for u in (1, 2, 3, 4) for i in (1, 3, 6)]
    text = "\n".join(["user,item,rating,timestamp", *lines])
    long, wide = choices(text)
    assert long == {"long": ("user", "item", "rating")}
    assert read(text, **long).loc["2", "6"] == 2.5 and len(read(text, **wide)) == 12


def test_a_panel_with_several_measurements_is_wide():
    lines = [
        f"{c},{y},1.5,{y % 7}.5,{len(c)}.25" for c in ("Peru", "Chad") for y in range(2000, 2006)
    ]
    assert len(read("\n".join(["country,year,a,b,c", *lines]))) == 12


@pytest.mark.parametrize("name", ["Max", "SD", "ALL", "N"])
def test_a_line_is_a_summary_only_if_every_cell_matches(name):
    frame = pd.DataFrame({"pay": [52000, 48000, 61000, 53667], "age": [31, 45, 28, 67]})
    frame = frame.set_axis(["Ann", "Bo", "Cy", name])
    assert_array_equal(read(frame.to_csv()), frame)
    assert_array_equal(read(frame.T.to_csv()), frame.T)


@pytest.mark.parametrize("at", [0, 2, 4])
def test_a_total_that_does_not_add_up_is_asked_about(at):
    lines = CLEAN.splitlines()
    text = "\n".join([*lines[: at + 1], "Total,30,40,70,50", *lines[at + 1 :]])
    without, kept = choices(text)
    assert_array_equal(read(text, **without), REFERENCE)
    assert read(text, **kept).index[at] == "Total"


def test_a_last_column_named_total_is_asked_about():
    text = REFERENCE.assign(Total=[40, 50, 20, 90]).to_csv()
    aside, kept = (tables.split(read(text, **choice))[0] for choice in choices(text))
    assert (aside.shape, kept.shape) == ((4, 4), (4, 5))


def test_padded_notes_below_a_table_labeled_by_its_second_column():
    text = table("Series,Country,2000,2001,2002", ["GDP"] * 4, ["Aruba", "Chad", "Peru", "Fiji"])
    frame = read(text + "\n,,,,\n,,,,\nSource: accounts,,,,\nRevised,,,,\n")
    assert frame.index.name == "Country"
    assert_array_equal(tables.split(frame)[0], VALUES)


@pytest.mark.parametrize("mark", "!@")
def test_a_preamble_shaped_like_a_table(mark):
    above = f"{mark}title,x\n\n{mark}name,a,b,c\n{mark}channels,1,1,1\n{mark}begin\n"
    text = above + table("probe,s1,s2,s3", "abcd")
    frame = read(text, **(choices(text)[0] if mark == "@" else {}))
    assert list(frame) == ["s1", "s2", "s3"]
    assert_array_equal(frame, VALUES)


@pytest.mark.parametrize("n", [7, 100_000])
def test_lists_in_a_cell(n):
    cell = ";".join("7" * n)
    frame = read("id,p,q,r,ids\n" + "".join(f"a{k},1,{k},3,{cell}\n" for k in range(9)))
    assert frame.shape == (9, 4) and set(frame["ids"]) == {cell}


def test_choices_add_to_the_options_given():
    text = CLEAN.replace("17.0", "lost").replace("13.5", "-x")
    assert choices(text, missing="-x")[0] == choices(text)[0] == {"missing": ["-x", "lost"]}


def test_the_summary_states_each_guess():
    chinese = table("name,p,q,r", ["北京", "上海", "广州", "南京"]).encode("gbk")
    assert read(chinese, encoding="gbk").index[0] == "北京"
    assert "cp1252" in tables.describe(read(chinese))
    assert "no header found" in tables.describe(read(BARE))
    assert "a header of numbers" in tables.describe(read("2019,2020,2021,2022\n" + BARE))
    assert "1 of 500 values missing" in tables.describe(pd.DataFrame([np.nan] + [1] * 499))
    assert tables.describe(read(EUROPEAN)).endswith("row labels from 'town'")


@pytest.mark.filterwarnings("error")
def test_python_is_told_of_what_is_left_out():
    read_table(CLEAN.encode())
    with pytest.warns(UserWarning, match="'Max', 'Mild towns', 'Source: us'"):
        read_table(f"Mild towns\n{CLEAN}Max,23.5,21,22.5,20.5\nSource: us\n".encode())


def test_a_value_beyond_the_last_named_column_is_kept():
    text = each_line("{},", "id,x,y\n" + "a,1.5,2\n" * 200) + "b,1,2,3\n"
    assert read(text).iloc[-1].tolist() == [1, 2, 3]


RELEASED = {  # as versions 0.1.0 and 0.2.0 exported them
    "fills": "row,column,fill,low,high\nBern,May,8.8,8.3,9.3\nBern,Jun,-2.5,,\nGraz,May,7,6,8\n",
    "selected rows": "label,coordinate_1,cluster,selected,layout_1,heatmap_order,n_observed\n"
    "Bern,0.25,0,True,-5.67,2,3\nGraz,-0.5,1,False,6.5,0,4\nLyon,1.5,1,False,2.5,1,4\n",
    "rows": "label,coordinate_1,coordinate_2,cluster,observed,coast\n"
    "Bern,0.25,-1.5e-05,0,0.75,no\n'=1+1,,,-1,0.0,\n"
    "007,-0.125,0.5,1,1.0,yes\nMax,1.0,0.5,1,1.0,no\n",
    "columns": "label,coordinate_1,cluster,observed\n"
    "100,0.25,0,1.0\n10,-0.5,0,0.5\n0.1,0.75,1,0.5\n1,0.5,1,1.0\n",
    "filled array": "label,0,1,2\n0,1.0,2.0,3.0\n1,2.0,4.123456789012345,5.0\n2,0.0,1.0,9.0\n",
    "filled": "city,2019,2020,ALL\nBern,0.6,3.0,14.299999999999999\n"
    "SD,1.5,5.8,2.0\nN,1.0,2.0,3.0\n",
    "with a total": "label,coordinate_1,cluster,observed\ntotal,0.5,0,1.0\na,1.5,0,1.0\n"
    "b,2.5,1,1.0\n",
}


@pytest.mark.parametrize("kind", RELEASED)
def test_files_exported_by_earlier_releases_read_whole(kind, tmp_path):
    (path := tmp_path / "old.csv").write_text(RELEASED[kind], encoding="utf-8-sig")
    labels = {RELEASED[kind].partition(",")[0]: str}
    expected = pd.read_csv(path, index_col=0, dtype=labels, encoding="utf-8-sig")
    expected = expected.astype({"selected": float} if "selected" in expected else {})
    options = choices(path.read_bytes())[1] if "total" in kind else {}
    pd.testing.assert_frame_equal(read_table(path, **options), expected, check_dtype=False)
