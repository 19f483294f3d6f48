"""Write a table in any supported way, and read it back."""

import bz2
import csv
import gzip
import io
from functools import partial

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from comanifold_lite import tables

read_table = partial(tables.read_table, quiet=True)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
ODD = ["NA", "007", "=1+1", "<b>x</b>", 'a, "b"', "x;y", "two words", "1.5", "-", "#1", "a|b"]
words = st.text("bcdgkwéüñÅß€°_", min_size=1, max_size=6)
numbers = st.one_of(
    st.none(),
    st.integers(-99, 99).map(float),
    st.floats(-1e6, 1e6).map(lambda x: round(x, 2)),
    st.floats(allow_nan=False, allow_infinity=False),
)


@st.composite
def frames(draw, unique=False, values=numbers):
    n, p = draw(st.integers(3, 7)), draw(st.integers(3, 6))
    X = np.array(draw(st.lists(values, min_size=n * p, max_size=n * p)), float).reshape(n, p)
    X[0, 0] = 0.5  # shows the decimal mark
    labels = st.one_of(words, st.sampled_from(ODD))
    rows = draw(st.lists(labels, min_size=n, max_size=n, unique=unique))
    columns = draw(st.lists(words, min_size=p, max_size=p, unique=unique))
    return pd.DataFrame(X, pd.Index(rows, name="id"), columns)


@st.composite
def writers(draw):
    sep, decimal = draw(st.sampled_from(",;\t| ")), draw(st.sampled_from(".,"))
    gap = draw(st.sampled_from(["NA", "n/a", "NaN", "?", "."] + [""] * 3 * (sep != " ")))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    comment = "# typed by hand on a Monday, and then checked"  # too long to name the columns
    above = draw(st.sampled_from(["", end, f"Results{end}{end}", comment + end]))
    below = draw(st.sampled_from(["", end, f"{end}Source: our own survey{end}"]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    pack = draw(st.sampled_from([bytes, gzip.compress, bz2.compress]))

    def write(frame, **more):
        style = {"sep": sep, "decimal": decimal, "na_rep": gap, "lineterminator": end}
        text = frame.to_csv(quoting=quoting, **style, **more)
        return io.BytesIO(pack((above + text + below).encode(encoding)))

    return write


@seeded
@given(frames(), writers())
def test_wide_text(frame, write):
    assert_frame_equal(read_table(write(frame)), frame, check_exact=True)


@seeded
@given(frames(), writers())
def test_bare_values(frame, write):
    frame = pd.DataFrame(frame.to_numpy())
    frame.iloc[-1, -1] = 1.5  # an empty last row or column would be padding
    result = read_table(write(frame, header=False, index=False))
    assert_frame_equal(result, frame, check_exact=True)


def test_a_thin_first_row_is_not_a_title_above_a_row_that_happens_to_rise():
    assert read_table(b"0.5,,\n,,\n0,1,2\n,1.5,\n").stack().dropna().tolist() == [0.5, 0, 1, 2, 1.5]


def test_a_rising_first_row_is_not_far_from_columns_that_show_no_range():
    assert read_table(b"0.5,1.0,2.0\nNA,NA,NA\nNA,NA,NA\nNA,0.0,1.5\n").shape == (4, 3)


def test_an_identifier_with_a_dot_has_no_say_in_the_decimal_mark():
    assert read_table(b"id;a;b\nx;0,5;NA\nx;NA;NA\n1.5;NA;NA\n").iat[0, 0] == 0.5


def settled(source, **truth):
    """Read, and answer a doubt with the truth, which must be among the choices."""
    try:
        return read_table(source)
    except tables.Choice as error:
        assert truth in error.choices, error
        return read_table(source, **truth)


@seeded
@given(frames(True, st.none() | st.floats(0, 1).map(lambda x: round(x, 2))), writers(), st.data())
def test_a_header_of_numbers_never_becomes_a_row_unannounced(frame, write, data):
    series = st.sampled_from([range(1990, 2030), range(3, 900), [0.1, 0.5, 1, 10, 100, 1000]])
    heads = st.lists(st.sampled_from(data.draw(series)), min_size=6, max_size=6, unique=True)
    heads = sorted(data.draw(heads), reverse=data.draw(st.booleans()))[: frame.shape[1]]
    frame = frame.set_axis([f"{x:g}" for x in heads], axis=1).rename(index=lambda s: f"x{s}")
    frame = frame.rename_axis("drug")
    assert_frame_equal(settled(write(frame), header=True), frame, check_exact=True)


@seeded
@given(frames(unique=True), writers(), st.data())
def test_identifiers_stay_as_typed_in_any_column(frame, write, data):
    digits = st.text("0123456789", min_size=1, max_size=19)
    ids = data.draw(st.lists(digits, min_size=len(frame), max_size=len(frame)))
    name = data.draw(st.sampled_from(["sample_id", "Patient ID", "userId", "participant"]))
    frame.insert(data.draw(st.integers(0, frame.shape[1])), name, ids)
    assert_frame_equal(read_table(write(frame)), frame, check_exact=True)


@seeded
@given(frames(values=st.integers(1, 99)), writers(), st.data())
def test_labels_that_only_look_like_summaries(frame, write, data):
    names = ["Max", "Min", "SD", "ALL", "N"]
    row, column = data.draw(st.sampled_from(names)), data.draw(st.sampled_from([*names, "Mean"]))
    frame.loc[row, :] = frame[column] = -1.0  # no statistic of the positive values
    assert_frame_equal(read_table(write(frame)), frame, check_exact=True)


@seeded
@given(frames(values=st.integers(1, 99)), writers(), st.integers(0, 1))
def test_a_total_is_never_data_unasked(frame, write, error):
    more = pd.concat([frame, frame.sum().add(error).to_frame("Total").T]).rename_axis("id")
    try:
        result = read_table(write(more))
    except tables.Choice as doubt:
        assert error
        result = read_table(write(more), **doubt.choices[0])
    assert_frame_equal(result, frame, check_exact=True)


@seeded
@given(frames(unique=True), writers(), st.randoms(use_true_random=False))
def test_long_text(frame, write, random):
    frame = frame.rename_axis(columns="item")
    long = frame.melt(ignore_index=False)
    long = long.iloc[random.sample(range(len(long)), len(long))]
    result = read_table(write(long), long=("id", "item", "value"))
    assert_frame_equal(result, frame, check_like=True, check_exact=True)


@settings(seeded, max_examples=25)
@given(frames(values=st.none() | st.floats(-1e9, 1e9)), st.integers(0, 2), st.integers(0, 2))
def test_workbook(frame, down, across):
    frame = frame.rename(index={"=1+1": "1+1"})
    stream = io.BytesIO()
    frame.to_excel(stream, startrow=down, startcol=across)
    assert_frame_equal(read_table(stream), frame, rtol=1e-14, atol=0)
