# SPDX-License-Identifier: GPL-2.0-or-later
"""Each way of giving unwind data to an unwinder, and when a jitdump's lines have a bias."""

import struct
from pathlib import Path

import pytest

from formats import dump_header, dump_record
from harness import EMULATED, guest, valgrind
from payload import BASE, Payload, is_whole, play, traces
from table_records import line_record

WRAPPED = "channels/unwinders.c", "-Wl,--wrap=__register_frame,--wrap=__deregister_frame"


def llvm_libunwind():
    found = [] if EMULATED else sorted(Path("/usr/lib").glob("llvm-*/lib/libunwind.so.1"))
    if not found:
        pytest.skip("LLVM's libunwind is not installed")
    return "-Wl,--no-as-needed", found[-1]


@pytest.mark.parametrize("way", ["info", "bases", "table", "section", "fde"])
def test_unwind_data_lasts_until_it_is_withdrawn(way):
    code = Payload()
    program = guest("channels/tables.c", *WRAPPED,
                    *(llvm_libunwind() if way in ("section", "fde") else []))
    go = "trace", code.outer
    result = valgrind("-q", "--jit-unwind=info", program, *code.load(), *go,
                      "register-frame", code.frames, *go, "deregister-frame", code.frames, *go,
                      tool="none", env={"REGISTER_WITH": way})
    assert list(map(is_whole, traces(result)[::2])) == [False, True, False]
    assert "Warning" not in result.stderr


def test_a_static_program_registers_its_own_frames_unnoticed():
    assert valgrind("-q", guest("channels/tables.c", "-static"), tool="none").stderr == ""


V8 = dump_header()[:16] + struct.pack("<I", 0xDEADBEEF) + dump_header()[20:]
SIZE = 0x100


def function(start, offsets, vma):
    """Lines 1, 2 and so on begin at these offsets."""
    rows = [(start + offset, number, b"f.js") for number, offset in enumerate(offsets, 1)]
    fields = struct.pack("<2I4Q", 0, 0, vma, start, SIZE, 0)
    return line_record(start, rows) + dump_record(0, fields + b"f\0" + bytes(SIZE))


@pytest.mark.portable
@pytest.mark.parametrize("before, has_vma, last, expected", [
    (dump_header(), True, 0xF0, 2),
    (V8, True, 0xF0, 3),
    (dump_header(), False, 0xF0, 3),
    (dump_header(), True, SIZE + 8, 3),
    (dump_header() + function(BASE + 0x8000, [0x40, SIZE + 8], 1), True, 0xF0, 3),
    (V8 + function(BASE + 0x8000, [0x40, SIZE + 8], 1) + dump_header(), True, 0xF0, 2),
], ids=["JavaScriptCore", "V8", "LLVM", "row past the end", "earlier row past the end",
        "JavaScriptCore after V8"])
def test_a_bias_needs_evidence(before, has_vma, last, expected):
    code = Payload()
    # The call in `inner` lies 0x60 to 0x90 bytes into `f`.
    start = code.ranges["inner"][0] + 0x1000 - 0x60
    Path("records").write_bytes(before + function(start, [0x40, 0x50, 0xA0, last], start * has_vma))
    result = play("load", BASE + 0x1000, "payload.bin", "jitdump", "records",
                  "trace", code.outer + 0x1000, tool="none")
    assert traces(result)[0][0] == f"f (f.js:{expected})" and "Warning" not in result.stderr
