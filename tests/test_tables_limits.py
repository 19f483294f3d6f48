"""A file past the size limits is refused before it fills the memory."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from comanifold_lite import read_table
from comanifold_lite.model.prepare.inputs import MAX_ITEMS

CAPPED = """
import resource, sys
from comanifold_lite import read_table
from comanifold_lite.model.prepare.inputs import MAX_ITEMS
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
try:
    print(read_table(sys.argv[1], long=sys.argv[2:] or None).shape)
except ValueError as error:
    print(error)
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")


def read_capped(*arguments):
    command = [sys.executable, "-c", CAPPED, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", check=True)


@linux
def test_long_file_is_checked_before_it_is_pivoted(tmp_path):
    path = tmp_path / "long.csv"  # 3.2 GB once pivoted
    path.write_text("user,item,x\n" + "".join(f"u{i},i{i},1\n" for i in range(20_000)))
    message = read_capped(path, "user", "item", "x").stdout
    assert "20,000 × 20,000" in message and "limit" in message


@linux
def test_wide_file_is_not_loaded_whole(tmp_path):
    path = tmp_path / "wide.csv.gz"  # 1 GB once unpacked
    path.write_bytes(gzip.compress((b"1.5," * 99 + b"2.5\n") * 2_500) * 1_000)
    assert "limit" in read_capped(path).stdout


@pytest.mark.parametrize(
    "line", [b"1.5,2,3\n", b"1.5," * 3 * MAX_ITEMS + b"1\n", b"1.5 2 3\r"], ids=len
)
def test_reading_stops_early(line):
    stream = io.BytesIO(line * (30_000_000 // len(line)))
    with pytest.raises(ValueError, match="limit"):
        read_table(stream)
    assert stream.tell() < 10_000_000


def test_the_limit_itself():
    assert read_table(b"a,b,c\n" + b"1.5,2,3\n" * MAX_ITEMS).shape == (MAX_ITEMS, 3)
    with pytest.raises(ValueError, match=f"{MAX_ITEMS + 1:,}"):
        read_table(b"a,b,c\n" + b"1.5,2,3\n" * (MAX_ITEMS + 1))


@pytest.mark.parametrize("n", [MAX_ITEMS + 10, 2 * MAX_ITEMS])
def test_a_long_table_past_the_limit_is_told_how_it_would_fit(n):
    lines = (f"{k // 50},{k % 50},{k % 5}.5,{10**9 + k}\n" for k in range(n))
    data = f"userId,movieId,rating,timestamp\n{''.join(lines)}".encode()
    with pytest.raises(ValueError, match="--long userId movieId rating") as caught:
        read_table(data)
    assert read_table(data, **caught.value.choices[0]).count().sum() == n


@linux
def test_a_stray_cell_far_from_a_sheets_table_costs_nothing(tmp_path):
    book = Workbook()
    for row in [["a", "b", "c"]] + [[1.5, 2, 3]] * 3_000:
        book.active.append(row)
    book.active["XFD1"] = " "
    book.save(path := tmp_path / "stray.xlsx")
    assert read_capped(path).stdout == "(3000, 3)\n"


def test_an_accent_after_megabytes_of_ascii():
    data = b"id,x\n" + (b"a" * 200 + b",1.5\n") * 11_000
    for encoding in "utf-8", "cp1252":
        assert read_table(data + "é,2".encode(encoding)).index[-1] == "é"
    assert set(read_table(("id,x\n" + ("表" * 100 + ",1\n") * 5_000).encode()).index) == {
        "表" * 100
    }


def test_padding_does_not_count():
    padding = (b"," * 99 + b"\n") * 90_000
    assert read_table((b"1.5," * 99 + b"2\n") * 3 + padding).shape == (3, 100)


def test_labels_and_late_text_across_the_pieces_of_a_large_file():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9_000, 50)).round(2)).add_prefix("c")
    frame = frame.assign(note=[None] * 8_999 + ["late"]).add_prefix("r", axis=0)
    pd.testing.assert_frame_equal(read_table(frame.to_csv().encode()), frame, check_exact=True)


def test_large_file_keeps_its_values():
    X = np.random.default_rng(0).normal(size=(2_000, 50))
    lines = (",".join(map(repr, row)) for row in X.tolist())
    np.testing.assert_allclose(read_table("\n".join(lines).encode()), X, rtol=1e-11)
