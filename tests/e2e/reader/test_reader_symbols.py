# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg symbols`, and through it the parsers that Valgrind uses."""

import gzip
import os
import struct
from pathlib import Path

import pytest
from formats import dump_header, dump_load, dump_move, dump_record
from harness import jitreg
from publishing import saved

CLEAN = "1000 10 int A.f(long, int)\n20ab 20 é\n"
LISTED = "1000\t1010\tint A.f(long, int)\n20ab\t20cb\té\n"
FIRST, SECOND = dump_load("int A.f(long, int)", 0x1000, 16), dump_load("é", 0x20ab, 32)


@pytest.mark.parametrize("contents", [
    CLEAN, CLEAN.replace("\n", "\r\n"),
    "\ufeff" + CLEAN, CLEAN[:-1], f"\n \n{CLEAN}\r\n", CLEAN * 2,
    "0x1000\t0X10\tint A.f(long, int) \n 000000000000000020AB  020  é\n3000 0 empty\n",
    gzip.compress(CLEAN.encode()),
    dump_header() + FIRST + SECOND,
    dump_header() + FIRST + dump_header() + SECOND,
    dump_header(size=8, version=2) + SECOND + dump_record(3) + dump_record(77, b"x") + FIRST,
    dump_header(size=48) + bytes(8) + dump_load("é", 1, 32) + FIRST + dump_move(1, 0x20ab, 32),
], ids=lambda _: "")
def test_files_as_they_are_really_written(contents):
    result = jitreg("symbols", saved(contents))
    assert (result.stdout, result.stderr) == (LISTED, "")


def test_later_entries_cover_earlier_ones():
    assert jitreg("symbols", "-", input="1000 100 a\n1040 10 b\n").stdout == \
        "1000\t1040\ta\n1040\t1050\tb\n1050\t1100\ta\n"


@pytest.mark.parametrize("make", [lambda name: b"1 1 " + name, lambda name: dump_header()
                                  + dump_load(name, 1, 1)], ids=["map", "dump"])
def test_names_are_cut_and_escaped(make):
    name = b"\x1b\xff" + "€".encode() * 70000
    assert jitreg("symbols", saved(make(name))).stdout == "1\t2\t\\x1b\\xff" + "€" * 1364 + "\n"


def test_each_byte_is_judged_at_each_place_in_a_word():
    cases = [(byte, place) for byte in range(1, 256) for place in range(9)]
    dump = b"".join(dump_load(b"a" * place + bytes([byte]) + b"z" * 9, 1 + i, 1)
                    for i, (byte, place) in enumerate(cases))
    listed = jitreg("symbols", saved(dump_header() + dump)).stdout.splitlines()
    assert [line.split("\t")[2] for line in listed] == [
        "a" * place + (chr(byte) if 0x20 <= byte < 0x7f else f"\\x{byte:02x}") + "z" * 9
        for byte, place in cases]


@pytest.mark.parametrize("bad, cause", [
    ("name only", "the address is not"), ("10000000000000000 1 a", "the address is not"),
    ("0x 1 a", "the address is not"), ("3000 -1 a", "the size is not"), ("3000", "the size is not"),
    ("3000 10", "the name is missing"), ("ffffffffffffffff 2 a", "the range passes the end")])
def test_a_bad_line_is_reported(bad, cause):
    result = jitreg("symbols", saved(CLEAN.replace("\n", f"\n{bad}\n", 1)))
    assert result.stdout == LISTED and f"line 2: {cause}" in result.stderr


@pytest.mark.parametrize("bad, cause, goes_on", [
    (dump_record(0, bytes(20)), "the load record ends before its name does", True),
    (dump_record(0, struct.pack("<2I4Q", 0, 0, 0, 1, 99, 0) + b"a\0code"), "the code's size", True),
    (dump_record(1, bytes(20)), "the move record is too short", True),
    (bytes(16), "no record starts here", False),
    (struct.pack("<2IQ", 0, 2 ** 31, 0), "the record is past the limit", False),
    (struct.pack("<2IQ", 2, 2 ** 20, 0), "the last record is cut off", False),
], ids=lambda _: "")
def test_a_bad_record_is_reported(bad, cause, goes_on):
    result = jitreg("symbols", saved(dump_header() + FIRST + bad + SECOND))
    assert result.stdout == (LISTED if goes_on else LISTED.splitlines(True)[0])
    assert f"offset {40 + len(FIRST)}: {cause}" in result.stderr


@pytest.mark.parametrize("contents, cause", [
    ("Dear reader,\n", "has no good entry"), (CLEAN.encode("utf-16"), "UTF-16"),
    (b"JiTD" + bytes(36), "big-endian"), (dump_header()[:20], "the header is cut off")],
    ids=lambda _: "")
def test_a_file_with_nothing_good_fails(contents, cause):
    assert cause in jitreg("symbols", saved(contents), status=1).stderr


def test_other_failures():
    assert "No such file" in jitreg("symbols", "missing", status=1).stderr
    assert "directory" in jitreg("symbols", ".", status=1).stderr
    jitreg("symbols", "one", "two", status=2)


@pytest.mark.full
def test_public_dumps():
    """Each NAME.dump under $JITREG_TEST_DATA must give the NAME.symbols beside it."""
    if "JITREG_TEST_DATA" not in os.environ:
        pytest.skip("JITREG_TEST_DATA names no directory of jitdumps")
    listings = list(Path(os.environ["JITREG_TEST_DATA"]).rglob("*.symbols"))
    assert listings
    for listing in listings:
        assert jitreg("symbols", listing.with_suffix(".dump")).stdout == listing.read_text()
