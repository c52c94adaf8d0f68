# SPDX-License-Identifier: GPL-2.0-or-later
"""The stated limits, each at its value and just past it, under a cap on memory and processor time.

Those on the length of a name or text are in the unit tests, and those of options with the options.
"""

import re
import resource
import struct

import pytest

from formats import dump_header, dump_load, elf_object
from harness import MACHINE, guest, not_emulated, valgrind
from publishing import CODE, DUMP, MAP, line, names, publish, saved
from tracing import record

pytestmark = [pytest.mark.full, not_emulated(reason="takes too long")]
both_sides = pytest.mark.parametrize("excess", [0, 1], ids=["at", "past"])

MIB, GIB = 1 << 20, 1 << 30


def capped(gigabytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (gigabytes * GIB, gigabytes * GIB))
        resource.setrlimit(resource.RLIMIT_CPU, (200, 200))

    return {"preexec_fn": cap, "timeout": 900}


def padded(*parts):
    """A file of (bytes, size) parts, each filled up with zeros that take no room on the disk."""
    path = saved(b"")
    with path.open("r+b") as file:
        for data, size in parts:
            end = file.tell() + size
            file.write(data)
            file.truncate(file.seek(end))
    return path


# ---- Requests ----

def requests(*arguments, gigabytes=2):
    """How many were accepted, and why the others were refused."""
    result = valgrind("-q", guest("limits.c", "-O2"), *arguments, tool="none", **capped(gigabytes))
    return int(result.stdout), re.findall(r"refused: (.*)", result.stderr)


def expect(excess, outcome, cause, accepted=1):
    """Past the limit, the last request alone is refused."""
    assert outcome[0] == accepted - excess
    assert [cause in refusal for refusal in outcome[1]] == [True] * excess


def test_entries():
    limit = 1 << 25
    expect(1, requests("entries", limit + 1, gigabytes=6), "33,554,432 live", limit + 1)


def test_file_names():
    limit = 256 * MIB // 4096
    expect(1, requests("file_names", limit + 1), "256 MiB of file names", limit + 1)


@both_sides
def test_line_number(excess):
    expect(excess, requests("line", 1, 2**31 - 1 + excess), "past 2,147,483,647")


@both_sides
def test_distance_of_a_line(excess):
    expect(excess, requests("line", 4 * GIB + excess, 1), "4 GiB")


def uleb(number):
    return bytes([number & 127 | 128]) + uleb(number >> 7) if number > 127 else bytes([number])


def unwind(program=b"", cie_size=16, size=None):
    """Registers one CIE and one FDE, whose padding is of instructions that do nothing."""
    sp, link, first_rule = {"x86_64": (7, 16, b"\x08\x90\x01"), "aarch64": (31, 30, b"\0")}[MACHINE]
    cie = struct.pack("<IIB", cie_size, 0, 1) + bytes([0, 1, 0x78, link, 0x0C, sp]) + first_rule
    fde_size = size - 4 - cie_size if size else 24 + len(program)
    fde = struct.pack("<IIQQ", fde_size - 4, cie_size + 8, 1 << 44, GIB) + program
    return requests("unwind_file", padded((cie, 4 + cie_size), (fde, fde_size)))


@both_sides
def test_size_of_unwind_data(excess):
    expect(excess, unwind(size=256 * MIB + excess), "256 MiB")


@both_sides
def test_size_of_a_cie(excess):
    expect(excess, unwind(cie_size=1024 + excess), "1,024 bytes")


@both_sides
def test_remembered_states(excess):
    expect(excess, unwind(b"\x0a" * (64 + excess)), "64 states")


@both_sides
def test_distinct_unwind_rules(excess):
    program = b"\x41".join(b"\x0e" + uleb(16 + 8 * i) for i in range((1 << 20) + excess))
    expect(excess, unwind(program), "1,048,576 distinct")


# ---- What runtimes publish ----

def big_record(kind, size, start=b""):
    return struct.pack("<2IQ", kind, size, 0) + start, size


def read_dump(*records):
    """The log of a run whose jitdump has these records, and then the name of the code that runs."""
    last = dump_load("last", CODE, 32)
    saved_dump = padded((dump_header(), 40), *records, (last, len(last)))
    return publish("create", DUMP, "announce", "copy", saved_dump, "unlink", DUMP, "trace", 0,
                   **capped(4)).stderr


@both_sides
def test_size_of_a_jitdump_record(excess):
    log = read_dump(big_record(3, GIB + excess))
    assert ("limit of 1 GiB" in log, ": last (" not in log) == (excess, excess)


@both_sides
@pytest.mark.parametrize("kind", [2, 4], ids=["lines", "unwind"])
def test_size_of_a_table_record(kind, excess):
    log = read_dump(big_record(kind, 64 * MIB + excess))
    assert ("limit of 64 MiB" in log) == excess and ": last (" in log


@both_sides
def test_waiting_line_records(excess):
    sizes = [32 * MIB + 24] * 7 + [32 * MIB + 24 + excess]
    log = read_dump(*(big_record(2, size, bytes([at])) for at, size in enumerate(sizes, 1)))
    assert ("are waiting for their code" in log) == excess and ": last (" in log


def test_number_of_jitdumps():
    script = [word for i in range(65) for word in (
        "create", f"jit-{i}.dump", "announce",
        "copy", saved(dump_header() + dump_load(f"f{i}", CODE + 32 * i, 32)))]
    assert names(*script, "trace", 32 * 63, "trace", 32 * 64, **capped(2)) == ["f63", "???"]


@both_sides
def test_size_of_a_followed_file(excess):
    text = b"\n" + line("last").encode()
    path = padded((b"", 16 * GIB + excess - len(text)), (text, len(text)))
    log = publish("shell", f"cp {path} {MAP}", "trace", 0, **capped(2)).stderr
    assert ("limit of 16 GiB" in log, ": last (" not in log) == (excess, excess)


@both_sides
def test_size_of_an_object_for_gdb(excess):
    path = padded((elf_object(CODE, [("last", 0, 32)]), GIB + excess))
    log = publish("link", 0, path, "notify", "trace", 0, **capped(4)).stderr
    assert ("limit of 1 GiB" in log, ": last (" not in log) == (excess, excess)


# ---- Tracked calls ----

def backtrace(*arguments):
    return valgrind("-q", "--jit-unwind=calls", "--num-callers=500", "--main-stacksize=20000000",
                    "--max-stackframe=20000000", guest("limits.c", "-O2"), *arguments, tool="none",
                    **capped(2)).stderr


@both_sides
def test_signals_in_a_backtrace(excess):
    log = backtrace("signals", 64 + excess)
    true_stack = ["show", *["handler"] * (64 + excess), "signals", "main"]
    shown = re.findall(r": (\w+) \(limits.c", log)
    # Past the limit only unwind data can lead on, and these functions have it.
    assert shown == true_stack


@both_sides
def test_size_of_a_tracked_frame(excess):
    log = backtrace("frame", 8 * MIB + (4096 if excess else -4096))
    assert ": big (" in log and (": main (" not in log) == excess


# ---- The tracer ----

def test_depth():
    limit = 1 << 23
    outer = 5  # _start, two of the C library's, main and the scenario
    trace = record("limits.c", "depth", limit - outer + 1, options=["--main-stacksize=400000000"],
                   **capped(4))
    assert (trace.calls("descend"), trace.calls("after")) == (limit - outer, 1)
    assert "deeper than 8,388,608" in trace.result.stderr


@both_sides
def test_fibres(excess):
    count = (1 << 16) + excess
    trace = record("limits.c", "fibres", count, **capped(3))
    assert trace.calls("fibre") == count
    assert ("fibres were suspended" in trace.result.stderr) == excess
    assert trace.report["complete"] != excess
