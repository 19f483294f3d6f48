"""Write a table in any supported way, and read it back."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from comanifold_lite import read_table

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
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
    pack = draw(st.sampled_from([bytes, gzip.compress]))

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
