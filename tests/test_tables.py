"""Files as people save them give the values of the clean file, or an error that names the cause."""

import argparse
import bz2
import gzip
import io
import lzma
import os
import shlex
import unicodedata
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlwt
from numpy.testing import assert_array_equal
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

from comanifold_lite import read_table, tables
from comanifold_lite.cli import reading

nan = np.nan
CLEAN = """\
town,Feb,Apr,Jun,Oct
Münster,2.5,,17.0,10.25
Nîmes,-0.5,13.5,22.5,
Åre,,1.5,11.5,2.0
São Paulo,23.5,21.0,,20.5
"""
HEADER, *ROWS = CLEAN.splitlines()
BODY = "\n".join(ROWS) + "\n"
BARE = "".join(row.split(",", 1)[1] + "\n" for row in ROWS)
REFERENCE = pd.DataFrame(
    [[2.5, nan, 17, 10.25], [-0.5, 13.5, 22.5, nan], [nan, 1.5, 11.5, 2], [23.5, 21, nan, 20.5]],
    index=pd.Index(["Münster", "Nîmes", "Åre", "São Paulo"], name="town"),
    columns=["Feb", "Apr", "Jun", "Oct"],
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
LONG = REFERENCE.rename_axis(columns="month").melt(value_name="temp", ignore_index=False).dropna()
KEYS = ("town", "month", "temp")


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(data), quiet=True, **options)


def refusal(content, *words, **options):
    with pytest.raises(ValueError) as caught:
        read(content, **options)
    message = str(caught.value)
    assert "\n" not in message
    assert all(word in message for word in words), message


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


def with_first(name, cells):
    lines = zip([name, *cells], [HEADER.split(",", 1)[1], *BARE.splitlines()], strict=True)
    return "".join(f"{cell},{line}\n" for cell, line in lines)


def column(*cells, sep=","):
    return f"id{sep}x\n" + "".join(f'r{i}{sep}"{cell}"\n' for i, cell in enumerate(cells))


def workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append([None if cell != cell else cell for cell in row])
    book.save(stream)
    return stream.getvalue()


def archive(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return stream.getvalue()


SHEET = [HEADER.split(","), *map(list, REFERENCE.itertuples())]
SAME = {
    "clean": CLEAN,
    "semicolons, decimal commas, Windows-1252": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "gzip": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode("utf-16")),
    "zip": archive({"data/towns.csv": CLEAN, "__MACOSX/data/._towns.csv": "junk"}),
    "zipped workbook": archive({"towns.xlsx": workbook(data=SHEET)}),
    "pipes": CLEAN.replace(",", "|"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "all quoted": each_line('"{}"', CLEAN.replace(",", '","')),
    "quoted decimal commas": each_line('"{}"', EUROPEAN.replace(";", '","')),
    "title and padding": each_line(
        "{},,", f"Mild towns,,,,\n,,,,\n{HEADER}\n{ROWS[0]}\n,,,,\n" + "\n".join(ROWS[1:])
    )
    + ",,,,,,\n",
    "margin": each_line(",{}"),
    "export details": "Exported,2024-05-01\nRows,4\nBy,Ana\n\n" + CLEAN,
    "title with commas": "Towns, by month, in °C\n" + CLEAN,
    "group names": ",cold,,warm,\n" + CLEAN,
    "units": f"{HEADER}\n,°C,°C,°C,°C\n{BODY}",
    "labeled units": f"Mild towns\n{HEADER}\nunit,°C,°C,°C,°C\n{BODY}",
    "a unit for one column": f"{HEADER}\n,,°C,,\n{BODY}",
    "three lines of header": f"{HEADER}\n,sand,sand,clay,clay\n,wet,dry,wet,dry\n{BODY}",
    "dashes under the header": f"{HEADER}\n----,---,---,---,---\n{BODY}",
    "single dashes under the header": f"{HEADER}\n-,-,-,-,-\n{BODY}",
    "rules above and below": f"=====\n{HEADER}\n-----------\n{BODY}=====\n",
    "gaps of SPSS": REFERENCE.to_csv(na_rep="#NULL!"),
    "gaps of Eurostat": REFERENCE.to_csv(na_rep=": "),
    "empty ends left off": CLEAN.replace("22.5,\n", "22.5\n"),
    "separator line": "sep=;\n" + EUROPEAN,
    "comments": "# made, by hand\n" * 150 + CLEAN.replace("Åre", "# north\nÅre") + "# end\n",
    "commented header": "# " + CLEAN,
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n  \n"),
    "notes": CLEAN + "\nSource: the weather office, 2020\n* provisional\n",
    "padded notes": CLEAN + ",,,,\nAll values are monthly means,,,,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "rows end in a separator": HEADER + "\n" + each_line("{},", BODY),
    "header ends in a separator": HEADER + ",\n" + BODY,
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-0.5", "(0.5)"),
    "trailing minus": CLEAN.replace("-0.5", "0.5-"),
    "wide digits": CLEAN.replace("13.5", "１３．５"),
    "padded with NUL": CLEAN.replace("Åre", "Åre\0"),
    "workbook": workbook(data=SHEET),
    "workbook with title": workbook(data=[["Mild towns"], [], *([None, *row] for row in SHEET)]),
    "workbook with notes": workbook(about=[["Read me"]], data=SHEET, spare=[]),
    "workbook of text": workbook(data=[line.split(";") for line in EUROPEAN.splitlines()]),
}


@pytest.mark.parametrize("kind", SAME)
def test_same_as_the_clean_file(kind, tmp_path):
    content = SAME[kind]
    path = tmp_path / "any name.dat"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    assert_frame_equal(read_table(path, quiet=True), REFERENCE, check_exact=True)


@pytest.mark.parametrize(
    "word", ["NA", "n/a", "NaN", "NULL", "Null", "#N/A", "?", "-", ".", "None", "—", "<NA>"] + [" "]
)
def test_words_for_a_gap(word):
    assert_frame_equal(read(REFERENCE.to_csv(na_rep=word)), REFERENCE)


@pytest.mark.parametrize("sep", [" ", "\t", ","])
def test_header_with_no_cell_above_the_labels(sep):
    text = REFERENCE.to_csv(sep=sep, index_label=False, na_rep="NA", quoting=2)
    assert_frame_equal(read(text), REFERENCE.rename_axis(None))


def test_empty_cell_above_the_labels():
    assert_frame_equal(read(CLEAN.removeprefix("town")), REFERENCE.rename_axis(None))


def test_aligned_columns():
    frame = REFERENCE.rename(index={"São Paulo": "Santos"})
    assert_frame_equal(read(frame.reset_index().to_string(index=False)), frame)


def test_numpy_savetxt():
    stream = io.BytesIO()
    np.savetxt(stream, REFERENCE, header="Feb Apr Jun Oct")
    assert_frame_equal(read_table(stream), REFERENCE.reset_index(drop=True))


def test_no_labels():
    assert_frame_equal(read(BARE), pd.DataFrame(REFERENCE.to_numpy()))
    assert read("1,2,3\n4,5,6\n7,8,9\n").shape == (3, 3)
    assert read("1,2,3\n,,\n7,8,9\n,,\n").isna().all(axis=1).tolist() == [False, True, False]


def test_labels_without_a_header():
    frame = read(BODY)
    assert list(frame.index) == list(REFERENCE.index)
    assert_array_equal(frame, REFERENCE)


@pytest.mark.parametrize(
    "names",
    [
        "2019,2020,2021,2022",
        "2022,2021,2020,2019",
        "2019,2020,2021,Mean",
        "0,1,2,3",
        "2024-01-01,2024-01-02,2024-01-03,2024-01-04",
        "a,a,b,a",
        "NA,b,007,=1+1",
    ],
)
def test_column_labels_as_typed(names):
    frame = read(f"town,{names}\n{BODY}")
    assert list(frame.columns) == names.split(",")
    assert_array_equal(frame, REFERENCE)


def test_years_above_unlabeled_rows():
    assert_array_equal(read("2019,2020,2021,2022\n" + BARE), REFERENCE)


def test_numbers_that_may_be_a_header():
    text = "drug,0.1,1,10,100\n" + BODY
    refusal(text, "Line 1", "header=True", "--no-header")
    assert list(read(text, header=True).columns) == ["0.1", "1", "10", "100"]
    assert len(read(text, header=False)) == 5


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("station", ["11", "12", "40", "41"]),
        ("station", ["11", "12", "40", "Other"]),
        ("PatientID", ["9", "3", "7", "3"]),
        ("sample_id", ["9", "3", "7b", "1"]),
        ("zip", ["02139", "10001", "00501", "94110"]),
        ("day", ["2024-01-03", "2024-01-01", "01/02/2024", "1.2.2024"]),
        ("id", ["NA", "007", "twin", "twin"]),
        ("name", ["=1+1", "<b>x</b>", "$x_{1$", "#4"]),
    ],
)
def test_row_labels_as_typed(name, cells):
    assert_frame_equal(
        read(with_first(name, cells)), REFERENCE.set_axis(pd.Index(cells, name=name))
    )


@pytest.mark.parametrize("cells", [[5, 3, 8, 9], [1, 1, 2, 3], [0.5, 1.5, 2.5, 4], [1, "", 3, 4]])
def test_first_column_that_is_data(cells):
    frame = read(with_first("humid", cells))
    assert_array_equal(frame["humid"], [cell or nan for cell in cells])


def test_quoted_labels():
    frame = read(CLEAN.replace("Åre", '"a, ""b""\nc"').replace("Feb", '"Feb\n(°C)"'))
    assert (frame.index[2], frame.columns[0]) == ('a, "b"\nc', "Feb\n(°C)")
    assert_array_equal(frame, REFERENCE)


def test_labels_in_the_last_column():
    assert_frame_equal(read(REFERENCE.assign(town=REFERENCE.index).to_csv(index=False)), REFERENCE)


def test_text_columns_stay_as_typed():
    frame = read(REFERENCE.assign(zone=["EU", "NA", "", "EU"]).to_csv())
    numeric, annotations = tables.split(frame)
    assert_frame_equal(numeric, REFERENCE)
    assert annotations["zone"].fillna("gap").tolist() == ["EU", "NA", "gap", "EU"]
    assert tables.describe(frame) == (
        "4 rows × 4 columns, 25% missing; row labels from 'town'; set aside as text: 'zone'"
    )


def test_empty_named_rows_and_columns_stay():
    frame = read(each_line("{},", CLEAN + "New York,,,,").replace("Oct,", "Oct,Dec"))
    assert frame.index[-1] == "New York"
    assert frame["Dec"].dtype == float and frame["Dec"].isna().all()


def test_skipped_lines_are_reported():
    line = tables.describe(read(f"Mild towns\n{CLEAN}Source: us\n"))
    assert "'Mild towns', 'Source: us'" in line


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12.5%", "7 %", "0"], [0.125, 0.07, 0]),
        (["$1,200.50", "-$3", "$1,000", "4"], [1200.5, -3, 1000, 4]),
        (["1.200,50 €", "1.000 €"], [1200.5, 1000]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["1 234", "1\u202f000", "2'500"], [1234, 1000, 2500]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["TRUE", "false", ""], [1, 0, nan]),
        (["TRUE", "FALSE"], [1, 0]),
        (["-inf", "Inf", "1e-3"], [-np.inf, np.inf, 0.001]),
        (["0.000000000000000000012", "123456789012345678901"], [1.2e-20, 123456789012345678901.0]),
    ],
)
@pytest.mark.parametrize("sep", ",;\t")
def test_ways_to_write_numbers(cells, values, sep):
    assert_array_equal(read(column(*cells, sep=sep))["x"], values)


@pytest.mark.parametrize(("cell", "sep"), [("1,234", ","), ("1,234", "\t"), ("1.234", ";")])
def test_ambiguous_numbers(cell, sep):
    text, mark = column("12", cell, sep=sep), cell[1]
    refusal(text, "'r1'", "'x'", cell, f"thousands='{mark}'", f"--decimal {mark}")
    assert read(text, thousands=mark)["x"].tolist() == [12, 1234]
    assert read(text, decimal=mark)["x"].tolist() == [12, 1.234]


def test_three_decimals_are_not_ambiguous():
    assert read("id\tx\na\t1.234\nb\t2.500\n")["x"].tolist() == [1.234, 2.5]


@pytest.mark.parametrize(
    ("cells", "culprit"),
    [
        (["1.5", "1O.5", "2.5"], "1O.5"),
        (["", "1O.5", "", ""], "1O.5"),
        (["", "abc", "", "3"], "abc"),
        (["2", "n.d.", "n.d.", "n.d."], "n.d."),
        (["<0.5", "<0.1"], "<0.5"),
        (["1.5", "#DIV/0!"], "#DIV/0!"),
        (["1.5", "2,5", "3.5"], "2,5"),
        (["1.5", "1,234"], "1,234"),
        (["5%", "0.3"], "0.3"),
        (["$5", "€5"], "€5"),
        (["1", "1 2"], "1 2"),
    ],
)
def test_faulty_cell_is_named(cells, culprit):
    refusal(column(*cells), f"'r{cells.index(culprit)}'", "'x'", culprit)


def test_typo_in_the_first_row_or_column():
    refusal(BARE.replace("17.0", "l7.0"), "Row 1", "l7.0")
    refusal(BARE.replace("2.5,,", "2.S,,", 1), "2.S")
    refusal(BARE.replace("23.5", "2e.5"), "Row 4", "2e.5")


@pytest.mark.parametrize("late", ["r,1O.5,2", "r,1,2,3", 'r,"1,234",2'])
def test_fault_beyond_the_sample(late):
    text = "id,x,y\n" + "a,1.5,2\n" * 500 + late + "\nz,1,2\n"
    refusal(text, "'r'")
    assert read(text, drop=502).shape == (501, 2)


def test_surprises_beyond_the_sample():
    text = "id;x;note\n" + "a;1;\n" * 500 + "é;2,5;NA\nz;1,234;ok\n"
    frame = read(text.encode("cp1252"))
    assert frame.iloc[-2:].to_dict("split")["data"] == [[2.5, "NA"], [1.234, "ok"]]
    assert frame.index[-2] == "é"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", ["empty"]),
        (HEADER, ["no rows"]),
        ("a,b\nx,y\nz,w\n", ["no column of numbers"]),
        (CLEAN.replace("Åre,,", "Åre,"), ["Line 4", "Åre", "4 cells"]),
        (CLEAN.replace("17.0", "17,0"), ["Line 2", "6 cells"]),
        (CLEAN + "Graz,1.5", ["Line 6", "Graz"]),
        (CLEAN + "Graz", ["Line 6", "Graz"]),
        (CLEAN.replace("Nîmes", '"Nîmes'), ["Line 3", "quotation"]),
        (CLEAN.replace("Nîmes", '"Nîmes').replace("Åre", 'Åre"'), ["Line 3", "quotation"]),
        (gzip.compress(CLEAN.encode())[:-9], ["cut short"]),
        (b"PK\x03\x04 broken", ["damaged"]),
        (b"\xd0\xcf\x11\xe0 old", ["damaged"]),
        (archive({"a.csv": CLEAN, "b.csv": CLEAN}), ["'a.csv', 'b.csv'", "supported format"]),
        (b"%PDF-1.7\n%\xe2\xe3\n1 0 obj\n", ["supported format"]),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10", ["supported format"]),
        (np.random.default_rng(0).bytes(5000), ["supported format"]),
        (REFERENCE.to_json(orient="records"), ["supported format"]),
        (REFERENCE.to_html(), ["supported format"]),
        (b"a,b\n\x81\x8d,1\n", ["encoding="]),
    ],
)
def test_faulty_file(content, words):
    refusal(content, *words)


def test_long_form():
    frame = read(LONG.assign(checked="yes").to_csv(), long=KEYS)
    assert_frame_equal(frame, REFERENCE.rename_axis(columns="month"), check_like=True)
    refusal(LONG.to_csv(), f"long={KEYS}", "--long town month temp")
    ratings = read("7\t007\t4\n7\t7\t5\nNA\t7\t1\n", long=(0, 1, 2))
    assert ratings.fillna(0).to_dict("index") == {"7": {"007": 4, "7": 5}, "NA": {"007": 0, "7": 1}}


def test_faults_in_long_form():
    text = LONG.to_csv()
    refusal(text + "Åre,Jun,3\n", "Åre", "Jun", "more than once", long=KEYS)
    refusal(text + "Åre,Feb,l.5\n", "Åre", "Feb", "l.5", long=KEYS)
    refusal(text + "Åre,,3\n", "Åre", "no 'month'", long=KEYS)
    refusal(text, "'heat'", "'temp'", long=("town", "month", "heat"))


def test_workbook_cells():
    day = datetime(2024, 3, 1)
    frame = read(workbook(s=[["day", 2020, day], [day, True, "#N/A"], [day, 1.234, 2]]))
    assert list(frame.columns) == ["2020", "2024-03-01"] and frame.index[0] == "2024-03-01"
    assert_array_equal(frame, [[1, nan], [1.234, 2]])
    refusal(workbook(s=[*SHEET, ["Graz", 1, "#DIV/0!", 2, 3]]), "Graz", "Apr", "#DIV/0!")
    refusal(workbook(s=[*SHEET, ["Graz", 1, "=1+1", 2, 3]]), "C6", "formula")
    refusal(workbook(s=[*SHEET, ["Graz", 1, day, 2, 3]]), "Graz", "2024-03-01")


@pytest.mark.parametrize("kind", ["ods", "xls", "parquet"])
def test_other_formats(kind, tmp_path):
    path = tmp_path / f"towns.{kind}"
    if kind == "xls":
        book = xlwt.Workbook()
        page = book.add_sheet("data")
        for (i, j), cell in np.ndenumerate(np.array(SHEET, object)):
            page.write(i + 1, j + 1, None if cell != cell else cell)
        book.save(path)
    else:
        (REFERENCE.to_excel if kind == "ods" else REFERENCE.to_parquet)(path)
    assert_frame_equal(read_table(path.read_bytes()), REFERENCE, check_exact=True)


def test_a_missing_file_names_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError) as caught:
        read_table("towns.csv")
    assert "'towns.csv'" in str(caught.value) and str(tmp_path) in str(caught.value)


def test_several_sheets():
    book = workbook(old=SHEET[:3], new=SHEET)
    refusal(book, "'old', 'new'", "--sheet")
    refusal(book, "'newer'", "'old', 'new'", sheet="newer")
    assert_frame_equal(read(book, sheet="new"), REFERENCE)
    assert_frame_equal(read(book, sheet=1), REFERENCE)


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (CLEAN.encode("mac_roman"), "--encoding mac_roman"),
        (CLEAN.replace(",", ":"), "--sep :"),
        (CLEAN.replace(",", "§"), "--sep §"),
        (EUROPEAN, "--sep ';' --decimal , --thousands ."),
        (REFERENCE.to_csv(na_rep="-999.0"), "--missing -999"),
        (REFERENCE.to_csv(na_rep="lost"), "--missing lost --missing other"),
        (f"a,1,2,3,4\n{CLEAN}Total,1,2,3,4\n", "--skip 1 --footer 1 --header"),
        (f"{HEADER}\n,°C,°C,°C,°C\n{BODY}", "--drop 2 --labels town"),
    ],
)
def test_options_as_flags(content, flags):
    parser = argparse.ArgumentParser()
    reading.add_arguments(parser)
    options = reading.options_from(parser.parse_args(shlex.split(flags)))
    assert_frame_equal(read(content, **options), REFERENCE)


def test_options_override_the_guesses():
    text = with_first("n", [1, 2, 3, 4])
    assert read(text, labels=False)["n"].tolist() == [1, 2, 3, 4]
    assert list(read(text, labels="Jun").index) == ["17.0", "22.5", "11.5", ""]
    assert read(text, text=["Oct"])["Oct"].iloc[2] == "2.0"
    assert read(CLEAN, labels=False)["town"].tolist() == list(REFERENCE.index)
    assert read(CLEAN + "* Graz,,,,\n", footer=0).index[-1] == "* Graz"


@pytest.mark.parametrize(
    "options",
    [
        {"header": 0},
        {"sep": "ab"},
        {"decimal": ";"},
        {"decimal": ",", "thousands": ","},
        {"skip": -1},
        {"drop": 99},
        {"encoding": "no-such"},
        {"sheet": "data"},
        {"long": ("town", "Feb")},
    ],
)
def test_faulty_option_is_named(options):
    refusal(CLEAN, list(options)[-1], **options)


def test_an_upload_can_be_read_twice():
    upload = io.BytesIO(CLEAN.encode())
    assert_frame_equal(read_table(upload), read_table(upload))


def test_split_and_describe_take_any_frame():
    frame = pd.DataFrame(
        {
            "a": pd.array([1, None], "Int64"),
            "b": [True, False],
            "c": np.array([None, 2.5], object),
            "d": pd.to_datetime(["2024-01-01", "2024-01-02"]),
            "e": pd.Categorical([1, 2]),
        }
    ).set_axis(["x", "x", 3, "x", "two\nlines"], axis=1)
    numeric, annotations = tables.split(frame)
    assert (list(numeric), list(annotations)) == (["x", "x", 3], ["x", "two\nlines"])
    assert tables.describe(frame).startswith("2 rows × 3 columns, 33% missing; no row labels")
    assert "\n" not in tables.describe(frame)
    assert tables.describe(pd.DataFrame()).startswith("0 rows × 0 columns")


@pytest.mark.skipif("COMANIFOLD_DATA" not in os.environ, reason="needs the downloaded data")
def test_downloaded_data():
    folder = Path(os.environ["COMANIFOLD_DATA"])
    lung = folder / "lung500.csv"
    expected = pd.read_csv(lung, index_col=0, dtype=str).astype(float)
    assert_frame_equal(read_table(lung), expected, check_exact=True)
    food = folder / "food-world-cup-data.csv"
    ratings, annotations = tables.split(read_table(food))
    assert_array_equal(ratings, pd.read_csv(food, encoding="mac_roman").iloc[:, 3:43])
    assert (ratings.index.name, annotations.shape[1]) == ("RespondentID", 7)


@pytest.mark.parametrize(("how", "name"), [("sum", "Total"), ("mean", "Average"), ("sum", "All")])
def test_totals_are_not_data(how, name):
    table = REFERENCE.assign(**{name: REFERENCE.agg(how, axis=1)})
    table.loc[f"Grand {name.lower()}"] = table.agg(how)
    frame = read(table.round(2).to_csv())
    assert_frame_equal(frame, REFERENCE)
    assert f"'Grand {name.lower()}', '{name}'" in tables.describe(frame)
    assert read(table.to_csv(), footer=0).shape == (5, 5)


def test_several_summary_rows_are_not_data():
    summaries = REFERENCE.agg(["mean", "std", "max"]).set_axis(["Average", "Std dev", "Max"])
    assert_array_equal(read(pd.concat([REFERENCE, summaries]).round(2).to_csv()), REFERENCE)


@pytest.mark.parametrize("first", [["a", "a", "b", "b"], ["a", "b", "c", "d"]])
def test_a_numeric_id_in_a_later_column_is_not_data(first):
    ids = pd.DataFrame({"kind": first, "Sample ID": [1003, 1001, 1002, 1007]}, REFERENCE.index)
    numeric, notes = tables.split(read(ids.join(REFERENCE).to_csv(index=False)))
    assert_array_equal(numeric, REFERENCE)
    expected = [["1003", "1001", "1002", "1007"], first][:: -1 if "d" in first else 1]
    assert [list(notes.index), list(notes.iloc[:, 0])] == expected
