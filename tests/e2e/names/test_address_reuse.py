# SPDX-License-Identifier: GPL-2.0-or-later
"""When code goes away its name does too, but stacks captured before keep it."""

import mmap
import re
from pathlib import Path

import pytest
from harness import guest
from scripted_jit import CALL_OFFSET, play, stub_frames, stub_names

LEAKS = ("--leak-check=full", "--show-leak-kinds=definite")


@pytest.mark.parametrize("change", ["munmap map", "map-fixed", "mremap-grow map",
                                    "mremap-away map", "mremap-onto"])
def test_unmapping_retires_the_unmapped_part(change):
    page = mmap.PAGESIZE
    result = play(f"register a 0 {2 * page} trace 0 {change} trace 0 trace {page}")
    assert stub_names(result) == ["a", "???", "a"]


@pytest.mark.parametrize("script", [
    "shmat register a 0 32 shmdt", "brk-grow register a 0 32 brk-shrink",
    f"register a {mmap.PAGESIZE} {mmap.PAGESIZE + 32} mremap-shrink"])
def test_other_ways_to_lose_memory_retire_entries(script):
    assert play(f"{script} unregister 0").stdout == "10"


def test_names_survive_mprotect_and_fork():
    assert stub_names(play("register a 0 32 mprotect fork trace 0")) == ["a", "a"]


def test_the_registry_is_empty_after_exec():
    result = play(["register", "a", 0, 32, "trace", 0, "exec", "trace", 0, "unregister", 0,
                   "monitor", "v.info jit", 0], "--trace-children=yes")
    assert stub_names(result) == ["a", "???"]
    assert result.stdout.startswith("10") and "live entries: 0" in result.stderr


@pytest.mark.parametrize("change", ["register b 0 32", "unregister 0", "move 0 64", "munmap",
                                    "munmap map register b 0 32"])
def test_a_leak_keeps_the_name_and_offset_of_its_time(change):
    result = play(f"register a 0 32 allocate 0 lose {change}", *LEAKS, "--sym-offsets=yes")
    assert stub_frames(result) == [f"a+{CALL_OFFSET} (in [jit])"]


def test_a_leak_keeps_the_file_of_its_time():
    result = play("map-file register a 0 32 allocate 0 lose map-fixed register b 0 32", *LEAKS)
    assert stub_frames(result) == [f"a (in {Path.cwd()}/code.bin)"]


def test_a_request_does_not_name_what_ran_before_it():
    assert stub_frames(play("allocate 0 lose register b 0 32", *LEAKS)) == ["???"]


@pytest.mark.parametrize("keep, shown", [("no", "???"), ("yes", "call_back")])
def test_an_unloaded_librarys_frames_do_not_take_a_later_name(keep, shown):
    library = guest("call_back.c", "-shared", "-fPIC")
    result = play(f"library {library} lose map register b 0 {mmap.PAGESIZE}", *LEAKS,
                  f"--keep-debuginfo={keep}")
    assert re.findall(r": allocate \(.*\n.*by 0x\w+: (\S+)", result.stderr) == [shown]


def test_freed_at_and_allocated_at():
    result = play("register a 0 32 allocate 0 register b 0 32 release 0 register c 0 32 use")
    assert stub_names(result) == ["b", "a"]


def test_origins():
    result = play("register a 0 32 allocate 0 register b 0 32 use", "--track-origins=yes")
    assert stub_names(result) == ["a"]


def test_leaks_from_one_address_are_told_apart_by_name():
    result = play("register a 0 32 allocate 0 register b 0 32 allocate 0 lose", *LEAKS)
    assert sorted(stub_names(result)) == ["a", "b"]


@pytest.mark.parametrize("depth", [2, 3, 12])
def test_errors_are_one_for_each_name(depth):
    result = play("repeat 300 register a 0 32 overrun 0 register b 0 32 overrun 0",
                  f"--num-callers={depth}")
    assert re.findall(r"Invalid read.*\n.*\n.*by 0x\w+: (\w+)", result.stderr) == ["a", "b"]


def test_a_recompiled_function_leaks_into_one_record():
    rounds = " ".join(f"register {name} 0 32 allocate 0 lose" for name in "abcde")
    result = play(f"repeat 200 {rounds}", *LEAKS)
    assert sorted(stub_names(result)) == list("abcde")
    assert result.stderr.count("in 200 blocks") == 5


@pytest.mark.parametrize("again", ["a", "b"])
def test_registering_makes_rewritten_code_run(again):
    result = play(f"map-dual register a 0 32 trace 0 blank 0 register {again} 0 32 call 0",
                  "--smc-check=none")
    assert stub_names(result) == ["a (in /memfd:code (deleted))"]
