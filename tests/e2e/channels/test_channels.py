# SPDX-License-Identifier: GPL-2.0-or-later
"""Names are found wherever a runtime puts them, and however many engines write to one file."""

import os
import random
import re
import struct
from pathlib import Path

import pytest
from formats import dump_header, dump_load, elf_object
from harness import guest, jitreg, valgrind
from payload import binutil
from publishing import CODE, DUMP, MAP, line, names, publish, saved
from scripted_jit import stub_names

FORMATS = {"map": (MAP, b"", lambda name, offset: line(name, offset).encode()),
           "dump": (DUMP, dump_header(), lambda name, offset: dump_load(name, CODE + offset, 32))}
each_format = pytest.mark.parametrize("path, header, entry", FORMATS.values(), ids=FORMATS)


def write(contents):
    return "copy", saved(contents)


def traces(count):
    return [word for i in range(count) for word in ("trace", 32 * i)]


# ---- Two engines ----

@pytest.mark.portable
@each_format
@pytest.mark.parametrize("first, second", [("append", "append"), ("create", "create"),
                                           ("create", "append"), ("append", "update")])
def test_two_engines_write_at_once_in_pieces(path, header, entry, first, second):
    rng = random.Random(first + second)
    expected = [f"function{i}" for i in range(12)]
    left = [header + b"".join(entry(expected[i], 32 * i) for i in range(engine, 12, 2))
            for engine in (0, 1)]
    size = len(left[0]) // 3 + 5
    script = [first, path, *write(left[0][:size]), "swap", second, path]
    left[0], current = left[0][size:], 1
    while any(left):
        size = rng.randint(1, len(entry("function", 0)) * 3 // 2)
        script += [*(write(left[current][:size]) if left[current] else []), "swap"]
        left[current], current = left[current][size:], 1 - current
    result = publish(*script, *traces(12), "trace", 4096)
    assert stub_names(result) == [*expected, "???"]
    assert ": 12 read, 0 rejected" in result.stderr


@each_format
def test_an_engine_replaces_the_file_of_another(path, header, entry):
    assert names("create", path, *write(header + entry("a", 0)), "swap", "unlink", path,
                 "create", path, *write(header + entry("b", 32)), "swap", *write(entry("c", 64)),
                 *traces(3)) == ["a", "b", "c"]


def test_one_engine_appends_after_another():
    parts = [dump_header() + dump_load(name, CODE + 32 * i, 32) for i, name in enumerate("ab")]
    assert names("append", DUMP, *write(parts[0]), "close", "append", DUMP, *write(parts[1]),
                 *traces(2)) == ["a", "b"]
    listing = jitreg("symbols", saved(b"".join(parts)))
    assert listing.stdout.split()[2::3] == ["a", "b"] and not listing.stderr


@each_format
def test_a_second_opening_continues_the_first(path, header, entry):
    assert names("append", path, *write(header + entry("a", 0)), "swap", "append", path,
                 *write(entry("b", 32)[:9]), "close", "append", path, *write(entry("b", 32)[9:]),
                 *traces(2)) == ["a", "b"]


def test_each_engines_last_line_needs_no_newline():
    assert names("create", MAP, "write", line("a")[:-1], "swap", "create", MAP,
                 "write", line("b", 32)[:-1], "close", "swap", "close", *traces(2)) == ["a", "b"]


# ---- Where files lie, and whose they are ----

@pytest.mark.parametrize("path, expected", [
    ("jit-77-#-Ebe8ju", "a"), ("jit-77-#.dump", "a"), ("jit-#-1-Ebe8ju", "???")])
def test_the_file_names_of_javascriptcore(path, expected):
    dump = dump_header() + dump_load("a", CODE, 32)
    assert names("create", path, *write(dump), "trace", 0) == [expected]


def test_a_map_in_another_directory():
    Path("maps").mkdir()
    script = ["create", "maps/perf-#.map", "write", line("a"), "create", "maps/perf-1.map",
              "write", line("b", 32), *traces(2)]
    assert names(*script) == ["a", "???"]
    assert names(*script, options=["--jit-sources=jitdump"]) == ["???", "???"]


def test_a_file_with_two_paths_is_read_once():
    Path("link").symlink_to(".")
    result = publish("create", "perf-#.map", "write", line("a"), *traces(2),
                     options=["--jit-symbols=link/perf-%p.map"])
    assert re.findall(r"(\d+) read", result.stderr) == ["1"]


@each_format
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can create files as another user")
def test_a_file_of_the_guests_that_gets_another_owner(path, header, entry):
    Path().chmod(0o777)
    result = publish("owner", 12345, "create", path, "owner", 0, "announce",
                     *write(header + entry("a", 0)), *traces(2))
    assert stub_names(result) == ["a", "???"]
    assert "1 read, 0 rejected" in result.stderr and "another user" not in result.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_another_user_wrote_in_the_guests_map_is_not_read():
    os.chown(saved(line("foreign", 32)).rename("theirs"), 12345, 12345)
    assert names("rename", "theirs", "perf-#.map", "append", "perf-#.map", "write", line("a"),
                 *traces(2)) == ["a", "???"]


# ---- The GDB interface ----

def typed(elf, kind):
    return saved(elf[:16] + struct.pack("<H", kind) + elf[18:])


@pytest.mark.parametrize("base", [0, CODE], ids=["offsets", "addresses"])
@pytest.mark.parametrize("kind", [2, 3], ids=["ET_EXEC", "ET_DYN"])
def test_symbols_of_a_linked_object(kind, base):
    elf = elf_object(CODE, [("a", base, 32), ("b", base + 32, 32)])
    assert names("link", 0, typed(elf, kind), "notify", *traces(3)) == ["a", "b", "???"]


@pytest.mark.parametrize("tool", ["none", "memcheck", "jitreg"])
@pytest.mark.parametrize("exported", [None, "__jit_debug_descriptor", "__jit_debug_register_code"])
def test_the_hook_is_only_in_a_debug_file(tool, exported):
    program = guest("channels/publisher.c",
                    *([f"-Wl,--export-dynamic-symbol={exported}"] * bool(exported)))
    binutil("objcopy", "--only-keep-debug", program, "program.debug")
    binutil("objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", program, "program")
    objects = [saved(elf_object(CODE + 32 * i, [(name, 0, 32)])) for i, name in enumerate("abc")]
    result = valgrind("./program", "link", 0, objects[0], "notify", "link", 1, objects[1], "notify",
                      *traces(2), "unlist", 0, "notify", "link", 2, objects[2], "notify",
                      *traces(3), tool=tool)
    assert stub_names(result) == ["a", "b", "???", "b", "c"]
