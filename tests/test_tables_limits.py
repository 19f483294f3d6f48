"""A file past the size limits is refused before it fills the memory."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pytest

from comanifold_lite import read_table

CAPPED = """
import resource, sys
from comanifold_lite import read_table
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
try:
    read_table(sys.argv[1], long=sys.argv[2:] or None)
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


@pytest.mark.parametrize("line", [b"1.5,2,3\n", b"1.5," * 60_000 + b"1\n", b"1.5 2 3\r"], ids=len)
def test_reading_stops_early(line):
    stream = io.BytesIO(line * (30_000_000 // len(line)))
    with pytest.raises(ValueError, match="limit"):
        read_table(stream)
    assert stream.tell() < 10_000_000


def test_the_limit_itself():
    assert read_table(b"a,b,c\n" + b"1.5,2,3\n" * 25_000).shape == (25_000, 3)
    with pytest.raises(ValueError, match="25,001"):
        read_table(b"a,b,c\n" + b"1.5,2,3\n" * 25_001)


def test_padding_does_not_count():
    padding = (b"," * 99 + b"\n") * 90_000
    assert read_table((b"1.5," * 99 + b"2\n") * 3 + padding).shape == (3, 100)


def test_large_file_keeps_its_values():
    X = np.random.default_rng(0).normal(size=(2_000, 50))
    lines = (",".join(map(repr, row)) for row in X.tolist())
    np.testing.assert_allclose(read_table("\n".join(lines).encode()), X, rtol=1e-11)
