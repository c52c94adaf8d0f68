# SPDX-License-Identifier: GPL-2.0-or-later
"""Perf maps and jitdumps are followed as they are written."""

import os
import re

import pytest
from formats import dump_header, dump_load, dump_move, dump_record
from harness import MACHINE, guest, not_emulated, valgrind
from publishing import CODE, DUMP, MAP, line, names, publish, saved

A, B, C = line("a"), line("b"), line("c", 64)
OPEN = "create", MAP
TRACE = "trace", 0

runs_a_shell = not_emulated(reason="it runs a shell")

SCRIPTS = {
    "later line wins": ([*OPEN, "write", A, *TRACE, "write", B, *TRACE], "a b"),
    "partial overlap": ([*OPEN, "write", line("a", 0, 256) + line("b", 128, 256),
                         "trace", 16, "trace", 144], "a b"),
    "split line": ([*OPEN, "write", line("ab")[:-2], *TRACE, "write", "b\n", *TRACE], "??? ab"),
    "bad line": ([*OPEN, "write", "no address\n" + A, *TRACE], "a"),
    "no last newline": ([*OPEN, "write", A[:-1], "close", *TRACE], "a"),
    "line continued after closing":
        ([*OPEN, "write", A[:-1], "close", "append", MAP, "write", "b\n", *TRACE], "ab"),
    "reopened": ([*OPEN, "write", A, "close", "append", MAP, "write", C, *TRACE, "trace", 64],
                 "a c"),
    "unlinked and made again":
        ([*OPEN, "write", A, *TRACE, "unlink", MAP, *OPEN, "write", B, *TRACE], "a b"),
    "unlinked while open": ([*OPEN, "unlink", MAP, "write", A, *TRACE], "a"),
    "truncated": ([*OPEN, "write", A, *TRACE, *OPEN, "write", B, *TRACE], "a b"),
    "overwritten in place": ([*OPEN, "write", A + C * 4, *TRACE, "close", "update", MAP,
                              "write", B[:5], "write", B[5:], *TRACE], "a b"),
    "rewound": ([*OPEN, "write", A + C * 4, *TRACE, "rewind", "write", B + C * 4, *TRACE], "a b"),
    "renamed into place": ([*OPEN, "write", A, *TRACE, "create", MAP + ".new", "write", B,
                            "rename", MAP + ".new", MAP, *TRACE], "a b"),
    "through a copy of the descriptor": ([*OPEN, *TRACE, "dup", "write", A, *TRACE], "??? a"),
    "unmapped": ([*OPEN, "write", A, *TRACE, "remap", "write", C, *TRACE], "a ???"),
    "child with a map of its own":
        ([*OPEN, "write", A, "fork", *OPEN, "write", C, *TRACE, "trace", 64, "exit", "trace", 64],
         "a c ???"),
    "child that writes to the parent's map":
        ([*OPEN, "write", A, "fork", "write", B, *TRACE, "exit", *TRACE,
          "copy", "c-line", "trace", 64], "b a c"),
    "child that shares the code":
        (["share", *OPEN, "fork", "write", B, *TRACE, "exit", *TRACE], "b b"),
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_map(case):
    script, expected = SCRIPTS[case]
    saved(C).rename("c-line")
    assert names(*script) == expected.split()


@runs_a_shell
def test_map_written_and_rewritten_by_another_process():
    padding = line("c", 128) * 4
    assert names("shell", f"cat {saved(A + padding)} >{MAP}", *TRACE,
                 "shell", f"sleep 0.1; cat {saved(line('b', 64) + padding)} 1<>{MAP}",
                 "trace", 64) == ["a", "b"]


def test_each_byte_is_parsed_once():
    script = [word for i in range(100) for word in ("append", MAP, "write", line("a", 32 * i),
                                                    "close", "trace", 32 * i)]
    result = publish(*script, options=["--stats=yes"])
    assert f"{100 * len(A):,} bytes parsed" in result.stderr


def test_a_million_rewrites_take_no_memory():
    def bytes_in_use(rounds):
        text = "".join(line(f"f{i:06}", i % 100 * 32) for i in range(100 * rounds))
        result = publish(*OPEN, "copy", saved(text), options=["--stats=yes"])
        return int(re.search(r"100 pieces, ([\d,]+) bytes", result.stderr)[1].replace(",", ""))
    assert bytes_in_use(10000) == bytes_in_use(2)


@runs_a_shell
@pytest.mark.parametrize("plant, cause", [
    ("cp file-0 $m", "it was left by an earlier program"),
    ("ln -s $PWD/file-0 $m", "it is a symbolic link"),
    ("mkfifo $m", "it is not a regular file")])
def test_untrusted_map(plant, cause):
    saved(A)
    result = publish(*TRACE, before=f"m=/tmp/perf-$$.map; {plant}")
    assert f".map: not read: {cause}" in result.stderr and ": a (" not in result.stderr


@runs_a_shell
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_map_of_another_user():
    os.chown(saved(A), 12345, 12345)
    result = publish("shell", f"cp -p file-0 {MAP}", *TRACE)
    assert "not read: it belongs to another user" in result.stderr and ": a (" not in result.stderr


@runs_a_shell
def test_map_past_the_limit():
    assert "past the limit of 16 GiB" in publish("shell", f"truncate -s 17G {MAP}", *TRACE).stderr


@runs_a_shell
@pytest.mark.parametrize("mode", ["append", "create", "update"])
def test_only_what_is_written_over_a_stale_map_is_read(mode):
    stale = saved(line("stale", 128) + line("stale") * 3)
    assert names(mode, MAP, "write", C, "trace", 64, *TRACE, "trace", 128,
                 before=f"cp {stale} /tmp/perf-$$.map") == ["c", "???", "???"]


def test_dump():
    first = dump_header() + dump_record(99, b"unknown") + dump_load("a", CODE, 32)
    second = dump_record(3) + dump_move(CODE, CODE + 64, 32) + dump_load("b", CODE, 32)
    assert names("create", DUMP, "unlink", DUMP, "announce", "copy", saved(first[:-5]), *TRACE,
                 "copy", saved(first[-5:]), *TRACE, "copy", saved(second), *TRACE,
                 "trace", 64) == ["???", "a", "b", "a"]


def test_dump_of_another_name_needs_announcing():
    dump = saved(dump_header() + dump_load("a", CODE, 32))
    assert names("create", "jit-1.dump", "copy", dump, *TRACE, "announce", *TRACE) == ["???", "a"]


def test_cut_off_dump_beside_a_good_map():
    dump = dump_header() + dump_load("a", CODE, 32) + dump_load("b", CODE + 128, 32)[:-1]
    result = publish("create", DUMP, "copy", saved(dump), *OPEN, "write", C,
                     *TRACE, "trace", 64, "trace", 128)
    assert re.findall(r": (\w+) \(in \[jit\]\)", result.stderr) == ["a", "c"]
    assert "first at offset 130: the last record is cut off" in result.stderr


def test_after_a_fork_records_of_other_processes_are_left_out():
    records = saved(dump_header() + dump_load("a", CODE, 32, pid=1))
    later = saved(dump_load("b", CODE, 32, pid=1))
    assert names("create", DUMP, "copy", records, "fork", "exit", "copy", later, *TRACE) == ["a"]


def test_sources_can_be_turned_off():
    dump = saved(dump_header() + dump_load("b", CODE + 64, 32))
    script = *OPEN, "write", A, "create", DUMP, "copy", dump, *TRACE, "trace", 64
    assert names(*script, options=["--jit-sources=jitdump"]) == ["???", "b"]
    assert names(*script, options=["--jit-sources=perf-map"]) == ["a", "???"]
    if MACHINE == "x86_64":  # on arm64, stock Valgrind's backtraces end in generated code
        assert names(*script, options=["--jit-sources=none"]) == ["???", "???"]


def test_given_files():
    os.symlink(saved(b"\xef\xbb\xbf" + A[:-1].encode()), "link")
    dump = saved(dump_header() + dump_load("b", CODE + 128, 32))
    options = ["--jit-symbols=link", f"--jit-symbols={dump}", "--jit-symbols=names.%p"]
    assert names(*TRACE, "trace", 128, "fork", "create", "names.#", "write", C, "trace", 64,
                 "exit", "trace", 64, options=options) == ["a", "b", "c", "???"]


@pytest.mark.parametrize("make, complaint", [
    (lambda path: None, "not read: it does not exist"),
    (os.mkfifo, "not read: it is not a regular file"),
    (lambda path: saved(A + "oops\n").rename(path), "first at line 2: the address is not")])
def test_a_given_file_that_fails_is_reported_even_when_quiet(make, complaint):
    make("given")
    assert complaint in publish(options=["-q", "--jit-symbols=given"]).stderr


def test_closing_note():
    script = *OPEN, "write", "oops\n", *TRACE, "fork", "exit"
    note = publish(*script).stderr
    assert note.count("Generated code ran without a name: 2 of 2 blocks") == 1
    assert ".map: 0 read, 1 rejected" in note and "first at line 1: the address is not" in note
    assert "without a name" not in publish(*script, options=["-q"]).stderr
    assert "without a name" not in publish(*script, "write", A).stderr
    assert "without a name" not in publish().stderr


def test_a_compilers_trampoline_is_no_jit():
    source = saved("int main(int c, char **v) { int f(void) { return c - 1; }"
                   " int (*volatile p)(void) = f; return p(); }").rename("nested.c")
    assert "without a name" not in valgrind(guest(source.resolve()), tool="none").stderr
