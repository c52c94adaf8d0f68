# SPDX-License-Identifier: GPL-2.0-or-later
"""Finding the trace, and reading one that is compressed, cut off, damaged or something else."""

import gzip
import json
import os
import re
import zlib
from pathlib import Path

import pytest

from harness import jitreg, need_program, run
from operations import entry_ends
from subject import dump, report, rows, subject

COMMANDS = [["info"], ["report"], ["replay"], ["tree"], ["dump"], ["backtrace", "-F", "fib"]]
CHUNK = 64 * 1024
FIB_CALLS = 150049  # for n=24, which fills about ten chunks


def test_the_newest_trace_is_the_default():
    assert "valgrind --tool=jitreg PROGRAM" in jitreg("report", status=1).stderr
    os.utime(subject(n=15, path="jitreg.out.9"), (0, 0))
    subject(path="jitreg.out.10")
    Path("jitreg.out.10.svg").write_text("<svg/>")
    assert rows()["fib"]["calls"] == 5
    assert "jitreg.out.10, the newest of 2" in jitreg("report").stderr


def test_pipes_and_compressed_files():
    path = subject(n=24)
    expected = report()
    assert report("-", input=path.read_bytes(), text=False) == expected
    Path("a.gz").write_bytes(gzip.compress(path.read_bytes(), 1))
    assert report("a.gz") == expected
    run(need_program("zstd"), path, "-o", "a.zst")
    assert report("a.zst") == expected


def test_a_cut_off_compressed_file_gives_its_beginning():
    packed = gzip.compress(subject(n=24).read_bytes(), 1)
    Path("a.gz").write_bytes(packed[:-len(packed) // 8])
    assert "compressed data is cut off" in jitreg("report", "a.gz").stderr
    Path("a").write_bytes(zlib.decompressobj(31).decompress(Path("a.gz").read_bytes()))
    assert rows("a.gz") == rows("a") and rows("a")["fib"]["calls"] > FIB_CALLS / 2


def test_a_cut_off_trace_gives_all_before_the_cut():
    path = subject(n=24)
    whole = dump()
    size = path.stat().st_size // 2
    os.truncate(path, size)
    for command in COMMANDS:
        assert f"warning: {path} is cut off at offset {size}" in jitreg(*command).stderr
    assert report()["complete"] is False
    entries = [event for event in dump() if event[2] == "enter"]
    assert entries == [event for event in whole if event[2] == "enter"][:len(entries)]
    assert rows()["fib"]["calls"] > FIB_CALLS / 3


def test_no_byte_before_a_cut_goes_unread():
    """Times are not compressed. In the middle of this trace, every entry is fib's."""
    path = subject(n=24, clock="time")
    data = path.read_bytes()
    start = data.index(b"CHNK", len(data) // 2)
    middle = start + CHUNK // 2
    ends = list(entry_ends(data, start))
    os.truncate(path, start)
    earlier = rows()["fib"]["calls"]
    last = max(end for end in ends if end <= middle)
    for size in range(last - 10, last + 10):
        path.write_bytes(data[:size])
        assert rows()["fib"]["calls"] == earlier + sum(end <= size for end in ends)


def test_a_damaged_trace_gives_all_but_one_chunk():
    path = subject(n=24)
    assert rows()["fib"]["calls"] == FIB_CALLS
    entries = [event for event in dump() if event[2] == "enter"]
    data = bytearray(path.read_bytes())
    middle = len(data) // 2
    data[middle] ^= 1
    path.write_bytes(data)
    for command in COMMANDS:
        offset = re.search(r"damaged at offset (\d+); 1 chunk ", jitreg(*command).stderr)[1]
        assert middle - CHUNK < int(offset) <= middle
    found = rows()
    assert FIB_CALLS - CHUNK / 4 < found["fib"]["calls"] < FIB_CALLS
    assert found["main"]["calls"] == found["nap"]["calls"] == 1
    events = dump()
    [gap] = (i for i, event in enumerate(events) if event[2] == "gap")
    before, after = ([event for event in part if event[2] == "enter"]
                     for part in (events[:gap], events[gap:]))
    # After the gap, the frames that were open are entered all at once.
    after = [event for event in after if event[0] > after[0][0]]
    assert before == entries[:len(before)] and after == entries[-len(after):]
    assert report()["complete"] is False


@pytest.mark.parametrize("change, message", [
    (lambda data: b"", "is empty"),
    (lambda data: b"version: 1\ncreator: callgrind\n", "is not a jitreg trace"),
    (lambda data: gzip.compress(b"\0" * 1000000), "is not a jitreg trace"),
    (lambda data: data[:20], "cut off at offset 20, inside its header"),
    (lambda data: data[:8] + b"\x03" + data[9:], "comes from a newer jitreg (format 3"),
    (lambda data: data[:13] + b"\x02" + data[14:], "damaged at offset 0"),
], ids=["empty", "text", "gzip", "header-cut", "too-new", "header-damaged"])
def test_files_that_cannot_be_read(change, message):
    path = subject()
    path.write_bytes(change(path.read_bytes()))
    for command in COMMANDS:
        result = jitreg(*command, status=1)
        assert message in result.stderr and not result.stdout


def test_paths_that_are_no_file():
    assert "cannot open nothing: No such file" in jitreg("info", "nothing", status=1).stderr
    assert "is a directory" in jitreg("info", ".", status=1).stderr


def test_a_trace_with_no_events_says_why():
    subject("--collect-atstart=no")
    for command in COMMANDS:
        assert re.search("has no events.*nothing called JITREG_START", jitreg(*command).stderr)
    assert report()["functions"] == []


def test_an_output_file_appears_whole_or_not_at_all():
    subject()
    jitreg("report", "--format=json", "-o", "out")
    jitreg("dump", "-o", "out", "jitreg.out.1", "missing", status=1)
    assert json.loads(Path("out").read_text()) == report()
    assert sorted(os.listdir()) == ["jitreg.out.1", "out"]
