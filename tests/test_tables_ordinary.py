"""A file that leaves no real doubt opens at once. Where the reader asks, its first choice works."""

import io
import json
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from openpyxl import Workbook
from test_tables import archive, read, refusal, workbook
from test_tables_guesses import choices

from comanifold_lite import tables

pytestmark = pytest.mark.filterwarnings("error")
SITES = pd.Index(["Ash", "Bay", "Box", "Elder", "Holly", "Lime", "Pine", "Yew"], name="site")
EXACT = np.random.default_rng(0).uniform(20, 40, (8, 4))
TABLE = pd.DataFrame(EXACT.round(1), SITES, list("abcd"))
TEXT = TABLE.to_csv(lineterminator="\n")
BODY = TEXT.partition("\n")[2]
LEVELS = np.random.default_rng(1).integers(0, 30, (12, 4))
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
]


def answered(text):
    return read(text, **choices(text)[0])


def survey(words):
    cells = np.array(words)[LEVELS % len(words)]
    return pd.DataFrame(cells).add_prefix("q").add_prefix("p", axis=0).rename_axis("person")


@pytest.mark.parametrize(
    "head",
    [
        ",wet,,dry,\nsite,pH,salt,pH,salt\n",
        "Soils in May,,,,\n,,,,\nsite,wet,,dry,\n,pH,salt,pH,salt\n",
        ",wet,wet,dry,dry\n,pH,salt,pH,salt\nsite,,,,\n",
    ],
)
@pytest.mark.parametrize("told", [False, True])
def test_a_heading_spans_the_columns_to_its_right(head, told):
    lines = head.split(",,,,\n,,,,\n")[-1].count("\n")
    frame = read(head + BODY, header_lines=lines if told else None)
    expected = TABLE.set_axis(["wet pH", "wet salt", "dry pH", "dry salt"], axis=1)
    pd.testing.assert_frame_equal(frame, expected)


def test_header_lines_takes_the_line_above_before_a_row_of_data():
    assert_array_equal(read("soil\n" + TEXT, header_lines=2), TABLE)


def test_unlabeled_numbers_under_a_header():
    assert list(read(",east,east,west,west\n,1,2,1,2\n" + BODY)) == [
        *("east 1", "east 2", "west 1", "west 2")
    ]
    assert_array_equal(answered(TEXT.replace("Ash", "")), TABLE)  # as likely a row with no name


def test_years_beside_several_columns_of_categories():
    keys = pd.DataFrame({"land": [*"AABBCCDD"], "series": ["urban", "rural"] * 4}, SITES)
    text = keys.join(TABLE.set_axis(range(2000, 2004), axis=1)).to_csv(index=False)
    frame = read("Refreshed on:,,May,,,\n" + text)
    assert list(frame) == ["land", "series", "2000", "2001", "2002", "2003"] and len(frame) == 8
    assert "'Refreshed on: May'" in tables.describe(frame)


def test_years_under_a_line_of_words():
    frame = read(",Harvest,,,\nsite,2021,2022,2023,2024\n" + BODY)
    pd.testing.assert_frame_equal(frame, TABLE.set_axis(["2021", "2022", "2023", "2024"], axis=1))


@pytest.mark.parametrize("words", [["1", "2", "3"], ["no", "yes"]])
def test_the_three_header_lines_of_a_survey_tool(words):
    table = survey(words)
    asked = ["Response", *(f"How, if at all, do you like {name}?" for name in table)]
    keys = [json.dumps({"ImportId": name}) for name in ["id", *table]]
    top = pd.DataFrame([asked, keys], columns=["person", *table]).to_csv(index=False)
    frame = read(top + table.to_csv(header=False))
    assert list(frame) == list(table) and "a header of 3 lines" in tables.describe(frame)
    assert_array_equal(frame, LEVELS % len(words) + (words[0] == "1"))


def test_a_first_row_of_the_tables_own_gap_word_is_no_header():
    table = TABLE.copy()
    table.iloc[0] = table.iloc[3, 1] = np.nan
    pd.testing.assert_frame_equal(answered(table.to_csv(na_rep="n.d.")), table)


def test_a_header_that_comes_again_is_offered_for_dropping():
    assert_array_equal(answered(TEXT + TEXT.replace("\n", "\nx", 8)), pd.concat([TABLE, TABLE]))


@pytest.mark.parametrize(("form", "sep"), [("${},{}", ","), ("£{},{}", "\t"), ("{}.{} €", ";")])
def test_money_with_three_digits_is_in_thousands(form, sep):
    money = (TABLE * 1000).round()
    text = money.map(lambda x: form.format(int(x // 1000), f"{x % 1000:03.0f}")).to_csv(sep=sep)
    pd.testing.assert_frame_equal(read(text), money)
    assert read("fuel,a,b\nx,$3.459,$3.199\ny,$4.019,$2.999\n").iat[0, 0] == 3.459


@pytest.mark.parametrize("short", [[2, 5], [0], [0, 1, 2, 4, 5, 7]])
@pytest.mark.parametrize("copies", [1, 30])
def test_empty_cells_left_off_the_ends_of_lines(short, copies):
    table = pd.concat([TABLE] * copies).reset_index(drop=True).add_prefix("r", axis=0)
    table.iloc[[k - 8 for k in short], 2:] = np.nan
    frame = read(table.rename_axis("site").to_csv(lineterminator="\n").replace(",,\n", "\n"))
    assert_array_equal(frame, table)
    assert "short lines" in tables.describe(frame)


def test_a_short_line_among_lines_that_keep_their_empty_ends():
    assert answered(TEXT + "Oak,1,2,3,\nFir,1,2\n").iloc[-1].fillna(0).tolist() == [1, 2, 0, 0]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("specimen", "412 97 230 101b 58 366 QC1 175"),
        *((name, "731 225 908 147 530 661 402 119") for name in ("Patient No", "Student Number")),
        *((name, "731 225 908 147 530 661 402 119") for name in ("Subject #", "zip")),
        ("tag", "14 11 17 12 18 15 13 16"),
        ("season", "2024 2023 2022 2020 2019 2018 2017 2015"),
        ("taken", "20240331 20240229 20240131 20231231 20231130 20231031 20230930 20230831"),
        ("Day", "45382 45351 45322 45291 45260 45230 45199 45169"),
        ("Date", "45351 45382 45322 45291 45260 45230 45199 45169"),
        ("time (h)", "0 0.5 1 1.5 2 4 8 24"),
    ],
)
def test_numbers_that_name_the_rows(name, cells):
    table = TABLE.set_axis(pd.Index(cells.split(), name=name))
    pd.testing.assert_frame_equal(read(table.to_csv()), table)


@pytest.mark.parametrize("second", ["", ",-,-,-,-\n"])
def test_years_label_the_rows_from_any_column(second):
    table = TABLE.set_axis(pd.Index([*map(str, range(2024, 2016, -1))], name="Year"))
    for order in [0, 1, 2, 3, 4], [1, 2, 3, 4, 0]:
        head, body = table.reset_index().iloc[:, order].to_csv(index=False).split("\n", 1)
        pd.testing.assert_frame_equal(read(f"{head}\n{second}{body}"), table)


def test_numbers_that_do_not_name_the_rows():
    falling = TABLE.set_axis(pd.Index([52000, 48000, 45000, 41000, 900, 80, 7, 6], name="pay"))
    assert read(falling.to_csv()).shape == (8, 5)
    refusal(falling.rename({900: "9O0"}).to_csv(), "9O0")


def test_a_category_first_is_an_annotation():
    frame = read(TABLE.set_axis(pd.Index(["tree", "shrub"] * 4, name="kind")).to_csv())
    assert list(frame.index) == [*range(1, 9)] and list(tables.split(frame)[1]) == ["kind"]


@pytest.mark.parametrize("names", ["Total,", ",Total", "X9,Total", ","])
def test_a_total_of_unrounded_values_under_any_name(names):
    text = TABLE.set_index([SITES.str.upper().rename("code"), SITES]).to_csv()
    frame = read(text + ",".join([names, *map(str, EXACT.sum(axis=0).round(1))]))
    assert_array_equal(tables.split(frame)[0], TABLE)
    assert "totals" in tables.describe(frame)


def test_a_last_row_that_is_not_what_it_seems():
    assert_array_equal(answered(TEXT + "Mean,31,32,33,34\n"), TABLE)
    assert len(read(TEXT + ",31,32,33,34\n")) == 9


def test_a_long_table_offers_the_value_that_no_key_settles():
    pairs = [(r, b) for r in range(7) for b in range(6) if (r + b) % 4]
    lines = [
        f"r{r},b{b},{'xy'[b % 2]},{1990 + b},{10**9 + 9 * r + b},{r * b % 5}" for r, b in pairs
    ]
    frame = answered("\n".join(["reader,book,genre,year,timestamp,stars", *lines]))
    assert [frame.at[f"r{r}", f"b{b}"] for r, b in pairs] == [r * b % 5 for r, b in pairs]


def test_one_choice_settles_every_stray_word():
    text = TEXT + "Oak,lost,2,3,4\nFir,1,<0.5,3,broke\n"
    assert answered(text).isna().sum().tolist() == [1, 1, 0, 1]
    tickets = [*map(str, range(900, 916, 2)), *(f"PC {k}" for k in range(8))]
    table = pd.concat([TABLE, TABLE]).assign(ticket=tickets)
    assert answered(table.to_csv())["ticket"].tolist() == tickets


@pytest.mark.parametrize("words", [["no", "yes"], ["N", "Y"], ["NO", "Yes"]])
def test_columns_of_yes_and_no(words):
    table = survey(words).assign(side=["left", "right"] * 6)
    table.iloc[0, 0] = "?"
    numbers, notes = tables.split(read(table.to_csv()))
    assert_array_equal(numbers, np.where(table.iloc[:, :4] == "?", np.nan, LEVELS % 2))
    assert list(notes) == ["side"]
    assert read(table.to_csv(header=False, index=False)).shape == (12, 5)
    table.iloc[5, 2] = "yse"
    refusal(table.to_csv(), "'p5'", "'q2'", "yse")


def test_a_lone_column_of_yes_and_no_is_fitted_only_if_named():
    text = TABLE.assign(cured=["yes", "no"] * 4).to_csv()
    assert read(text)["cured"].tolist() == ["yes", "no"] * 4
    assert read(text, numbers="cured")["cured"].tolist() == [1, 0] * 4


@pytest.mark.parametrize(
    "words",
    [
        AGREEMENT,
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["None", "Mild", "Moderate", "Severe"],
        ["No", "Maybe", "Yes"],
        ["1 (awful)", "2 (so-so)", "3 (superb)"],
    ],
)
def test_ordered_answers_are_asked_about(words):
    text = survey(words).to_csv()
    assert choices(text) == [{"answers": [words]}, {"answers": False}]
    assert_array_equal(read(text, answers=words), LEVELS % len(words) + 1)
    assert_array_equal(read(text, answers=words[::-1]), len(words) - LEVELS % len(words))


def test_two_scales_and_an_answer_that_is_on_neither():
    table = survey([*AGREEMENT, "Don't know"]).join(survey(["Low", "High"]).add_suffix("b"))
    first = choices(text := table.to_csv())[0]
    frame = read(text, **first | choices(text, **first)[0])
    assert_array_equal(frame.fillna(6), np.hstack([LEVELS % 6, LEVELS % 2]) + 1)
    assert frame.isna().sum().sum() == (LEVELS % 6 == 5).sum()


def test_unordered_categories_stay_annotations():
    table = TABLE.assign(home=list("uvwu" * 2), away=list("wuvv" * 2))
    assert list(tables.split(read(table.to_csv()))[1]) == ["home", "away"]


def test_a_merged_cells_value_holds_in_all_its_cells():
    page = (book := Workbook()).active
    rows = [["Soils"], ["site", "wet", None, "dry"], [None, "pH", "salt", "pH", "salt"]]
    for row in [*rows, *map(list, TABLE.itertuples()), ["Source: our own survey"]]:
        page.append(row)
    for cells in "A1:E1", "A2:A3", "B2:C2", "D2:E2", "B4:B7", "D5:E5", "A12:E12":
        page.merge_cells(cells)
    book.save(stream := io.BytesIO())
    expected = TABLE.set_axis(["wet pH", "wet salt", "dry pH", "dry salt"], axis=1)
    expected.iloc[:4, 0], expected.iloc[1, 3] = TABLE.iat[0, 0], TABLE.iat[1, 2]
    pd.testing.assert_frame_equal(read(stream.getvalue()), expected)


def rewritten(rows, *changes):
    """A workbook, with these replacements made in its XML."""
    with zipfile.ZipFile(io.BytesIO(workbook(data=rows))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return archive(parts)


def test_a_formula_gives_its_saved_result_but_never_a_placeholder():
    rows = [["site", "a", "twice"], ["Ash", 1.5, "=2*B2"], ["Bay", 1.5, "=2*B3"]]
    refusal(rewritten(rows, ("<v />", "<v>0</v>")), "C2", "no saved result")
    assert read(rewritten(rows, ("<v />", "<v>3</v>")))["twice"].tolist() == [3, 3]
    saved = rewritten(rows, ("<v />", "<v>0</v>"), (' fullCalcOnLoad="1"', ""))
    assert read(saved)["twice"].tolist() == [0, 0]


@pytest.mark.parametrize(
    "change",
    [
        ("<fill><patternFill /></fill>", "<fill/>"),
        ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
    ],
)
def test_workbooks_from_other_programs(change):
    rows = [["site", *TABLE], *map(list, TABLE.itertuples())]
    pd.testing.assert_frame_equal(read(rewritten(rows, change)), TABLE)


@pytest.mark.parametrize(
    "index", [SITES, pd.RangeIndex(2001, 2009, name="year"), pd.date_range("2024", periods=8)]
)
def test_parquet_has_the_labels_of_the_same_frames_csv(index):
    table = TABLE.assign(who=list("stuvwxyz")).set_axis(index)
    pd.testing.assert_frame_equal(read(table.to_parquet()), read(table.to_csv()))


def test_infinite_cells_draw_no_warning_from_numpy():
    assert np.isinf(read("inf,1,2\ninf,inf,3\ninf,inf,inf\n")).sum().sum() == 6


def test_a_cell_of_two_lines_that_ends_in_the_separator():
    table = TABLE.rename({"Bay": "Bay,\nor laurel,"})
    pd.testing.assert_frame_equal(read(table.to_csv()), table)


def test_advice_never_names_the_format_that_failed(monkeypatch):
    parquet = TABLE.to_parquet()
    broken = [parquet[:-20], rewritten([["a", 1]], ("</workbook>", ""))]
    for content in broken:
        with pytest.raises(ValueError, match=r"^The file is damaged.*as plain CSV\.$"):
            read(content)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    refusal(parquet, "needs pyarrow", "as CSV.")


@pytest.mark.parametrize("gap", ["...", "…", "....", "---"])
def test_longer_runs_of_dots_and_dashes_are_gaps(gap):
    expected = TABLE.mask(TABLE.b.iat[2] == TABLE)
    assert read(expected.to_csv(na_rep=gap)).equals(expected)


@pytest.mark.parametrize("flag", [" b", " ep", "*", " (p)", "[a]"])
def test_the_first_advice_keeps_a_number_that_has_a_flag(flag):
    cells = TABLE.astype(str)
    cells.iloc[3:5, 1] += flag
    cells.iloc[2:, 3] += flag
    cells.iat[5, 2] = ": z"
    assert answered(cells.to_csv(sep="\t")).equals(TABLE.mask(cells == ": z"))


def test_flags_are_not_taken_from_labels():
    table = TABLE.set_axis(pd.Index([f"{n} b" for n in range(8)], name="room"))
    assert read(table.to_csv(), flags=True).equals(table)


def test_numbered_footnotes_are_not_rows():
    notes = ",,,,\nFootnotes:,,,,\n1,Without the islands.,,,\n2,Data refer to the year before.,,,\n"
    assert read(TEXT + notes).equals(TABLE)
