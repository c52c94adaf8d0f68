# SPDX-License-Identifier: GPL-2.0-or-later
"""The trace of calls, returns and jumps on one stack."""

import os
import re
import shutil

import pytest

from harness import guest, run
from tracing import amd64_only, record

# Any filter makes the tool use its general helpers in place of the quick ones.
both_paths = pytest.mark.parametrize("options", [(), ("--max-depth=5000000",)],
                                     ids=["quick", "general"])


@pytest.mark.parametrize("clock", ["instr", "time"])
def test_recursion(clock):
    trace = record("tool/calls.c", "recursion", 3, clock=clock)
    assert trace.result.stdout == "2\n"
    assert trace.shape() == "recursion(fib(fib(fib fib) fib))"
    assert trace.report["clock"] == clock and trace.report["complete"]


def test_loader_has_its_names_from_the_first_call():
    assert record("tool/calls.c", "recursion", 1).calls("_dl_start") == 1


def test_counts_across_many_chunks():
    trace = record("tool/calls.c", "recursion", 25)
    assert trace.calls("fib") == 242785
    assert trace.functions["fib"]["total"] == trace.functions["fib"]["self"]
    assert trace.functions["fib"]["total"] < trace.functions["main"]["total"]
    assert os.path.getsize("trace") < 0.7 * 2 * 242785


def test_quick_and_general_helpers_agree():
    quick = record("tool/calls.c", "library").events()
    assert record("tool/calls.c", "library", options=["--max-depth=5000"]).events() == quick


@both_paths
def test_tail_call_takes_the_place_of_its_caller(options):
    trace = record("tool/calls.c", "tail_calls", 3, options=options)
    assert trace.shape() == "tail_calls(even odd even odd leaf)"


def test_a_million_tail_calls_keep_their_depth():
    trace = record("tool/calls.c", "tail_calls", 999999)
    assert (trace.calls("even"), trace.calls("odd")) == (500000, 500000)
    assert trace.functions["even"]["total"] == trace.functions["even"]["self"]


def test_recursion_a_million_deep():
    trace = record("tool/calls.c", "deep", options=["--main-stacksize=100000000"])
    assert trace.calls("descend") == 1000000


@pytest.mark.parametrize("flags", ["-Wl,-z,lazy", "-Wl,-z,now", "-fno-plt", "-no-pie", "-static",
                                   pytest.param("-fcf-protection -Wl,-z,ibtplt", marks=amd64_only)])
@both_paths
def test_linker_stubs_and_ifuncs_leave_no_trace(flags, options):
    trace = record(guest("tool/calls.c", "-O2", *flags.split()), "library", options=options)
    events = trace.events()
    depth, = trace.depths("library")
    start, end = [i for i, event in enumerate(events) if event.name == "library"]
    called = [event.name for event in events[start:end]
              if event.kind == "enter" and event.depth == depth + 1]
    binders = [name for name in called if "_dl_runtime_resolve" in name]
    assert len(binders) == (2 if flags in ("-Wl,-z,lazy", "-no-pie") or "ibt" in flags else 0)
    called = [re.sub(r"^_*strlen.*", "strlen", name) for name in called if name not in binders]
    assert called == ["getpid", "tail_into_library", "getppid", "strlen"] * 2


@both_paths
def test_longjmp_ends_the_frames_it_skips(options):
    trace = record("tool/calls.c", "long_jump", options=options)
    assert trace.shape() == "long_jump(fall(fall(fall(fall(fall)))) leaf)"
    assert trace.calls("long_jump") == 1


def test_longjmp_within_a_recursion():
    trace = record("tool/calls.c", "long_jump_in_recursion")
    assert trace.shape() == "long_jump_in_recursion(nest(nest(nest(nest) leaf)))"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_exceptions(level):
    trace = record(guest("tool/exceptions.cc", level))
    assert trace.result.stdout == "planned\nplanned\n"
    once = "rethrower(guarded(thrower cleanup) noted) after"
    assert re.sub(r"demo::|\(int\)", "", trace.shape()) == f"{once} {once}"
    assert trace.calls("demo::rethrower()") == 2 and trace.calls("main") == 1


@amd64_only
def test_cold_part_belongs_to_its_function():
    assert "split.cold" in run("nm", guest("tool/calls.c", "-O2")).stdout
    trace = record("tool/calls.c", "hot_and_cold")
    assert trace.shape() == "hot_and_cold(split(leaf rare rare leaf leaf))"


def test_large_frames_are_no_change_of_stack():
    trace = record("tool/calls.c", "big_frames")
    assert trace.shape() == "big_frames(leaf leaf leaf leaf leaf)"


def test_library_loaded_in_the_place_of_another():
    paths = [guest("plugin.c", "-O2", "-shared", "-fPIC", f"-DNAME={name}")
             for name in ("alpha", "omega", "alpha")]
    trace = record("tool/calls.c", "plugins", *paths)
    assert len(set(trace.result.stdout.split())) == 1
    assert trace.shape() == "plugins(plugin_entry(alpha) plugin_entry(omega) plugin_entry(alpha))"
    assert trace.functions["omega"]["object"] == str(paths[1])


@pytest.mark.parametrize("flags", ["-pie", "-no-pie"])
def test_stripped_code_shows_as_object_and_offset(flags):
    program = guest("tool/calls.c", "-O2", flags)
    offsets = {name: int(address, 16) for address, name in
               re.findall(r"(\w+) [tT] (\w+)$", run("nm", program).stdout, re.M)}
    run(os.environ.get("STRIP", "strip"), shutil.copy(program, "bare"))
    trace = record("./bare", "tail_calls", 4)
    counts = {name: trace.calls(f"bare+{offsets[name]:#x}") for name in ("even", "odd", "leaf")}
    assert counts == {"even": 3, "odd": 2, "leaf": 1}


@amd64_only
def test_repeated_instruction_counts_once():
    assert record("tool/calls.c", "repeats").functions["repeats"]["self"] == 9


@amd64_only
def test_running_on_into_the_next_function():
    trace = record("tool/calls.c", "runs_on")
    assert trace.shape() == "runs_on next_door"
    assert [trace.functions[name]["self"] for name in ("runs_on", "next_door")] == [2, 2]


@amd64_only
@both_paths
def test_irregular_calls_and_returns(options):
    trace = record("tool/calls.c", "odd_returns", options=options)
    assert trace.shape() == "odd_returns(pops_argument jumps_back next_door thunk next_door)"
    assert trace.calls("odd_returns") == 1


@amd64_only
def test_return_runs_code_that_was_rewritten_under_the_call():
    trace = record("tool/rewrites.c", "under_a_call", options=["--smc-check=none"])
    assert trace.result.stdout == "003336669"


@amd64_only
@pytest.mark.parametrize("binding", ["lazy", "now"])
def test_call_follows_a_linker_slot_that_changes(binding):
    program = guest("tool/rewrites.c", "-O2", f"-Wl,-z,norelro,-z,{binding}")
    trace = record(program, "linker_slot")
    events = trace.events()
    assert trace.result.stdout == "rrrhr"
    assert (trace.calls("getppid"), trace.calls("hook")) == (4, 1)
    assert record(program, "linker_slot", options=["--max-depth=5000"]).events() == events


def test_wrapped_function_counts_once():
    trace = record("tool/calls.c", "wrapping")
    assert trace.result.stdout == "100 101 "
    assert trace.shape() == "wrapping(wrapped(leaf) wrapped(leaf))"
