# SPDX-License-Identifier: GPL-2.0-or-later
"""libjitreg-client does what the macros do, and its examples in other languages work."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from harness import BUILD, ROOT, guest, need_program, not_emulated, run, valgrind
from tracing import record

LIB = BUILD / "lib"
EXAMPLES = ROOT / "docs/examples"
HEADER = (ROOT / "include/valgrind/jitreg.h").read_text()
MACROS = dict(re.findall(r"^#define ((?:VALGRIND_JIT|JITREG)_\w*[A-Z])\((.*?)\)", HEADER, re.M))
WAYS = {"macros": [],
        "static": ["-DFUNCTIONS", LIB / "libjitreg-client.a"],
        "shared": ["-DFUNCTIONS", f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-ljitreg-client"]}


def function_of(macro):
    return "jitreg_" + re.sub("^(VALGRIND_JIT|JITREG)_", "", macro).lower()


def requests(way):
    return guest("client/requests.c", "-O2", *WAYS[way])


def answers(result):
    return {tuple(line.split()) for line in result.stdout.splitlines()}


def test_each_macro_has_a_function_with_its_parameters():
    declared = re.findall(r"^int (\w+)\((.*?)\);", (BUILD / "include/jitreg-client.h").read_text(),
                          re.M | re.S)
    assert {name: re.findall(r"[ *](\w+)(?:,|$)", parameters) for name, parameters in declared} == {
        function_of(macro): re.findall(r"\w+", parameters) for macro, parameters in MACROS.items()}


@pytest.mark.parametrize("library", ["libjitreg-client.a", "libjitreg-client.so"])
def test_the_library_defines_those_functions_and_nothing_else(library):
    listing = run("nm", "-g", "--defined-only", LIB / library).stdout
    assert set(re.findall(r"^\w+ \w (\w+)$", listing, re.M)) == set(map(function_of, MACROS))


def test_nothing_happens_outside_valgrind():
    result = run(requests("shared"))
    assert answers(result) == {(macro, "0") for macro in MACROS} and result.stderr == ""


@pytest.mark.parametrize("way", WAYS)
def test_every_request_has_its_effect(way):
    trace = record(requests(way))
    assert answers(trace.result) == {(macro, "1") for macro in MACROS}
    assert re.search(r": in \(a\.src:7\)\n.*: first \(b\.src:3\)", trace.result.stderr)
    assert "outer (logical)" in trace.result.stderr
    assert (trace.calls("first"), trace.calls("late"), trace.calls("leaf")) == (1, 1, 2)
    wanted = {"steer", "outer", "ends_in_a_tail_call", "inner", "leaf", "mark", "label"}
    events = [event for event in trace.events() if event.name in wanted]
    signs = {"enter": "+", "exit": "-", "mark": "!"}
    assert " ".join(signs[event.kind] + event.name for event in events).endswith(
        "+steer +outer +ends_in_a_tail_call +inner +leaf -leaf -inner -ends_in_a_tail_call "
        "!mark -outer !label -steer")
    if way != "macros":
        assert (trace.calls("jitreg_enter"), trace.calls("jitreg_leave")) == (2, 2)


def assert_cubic_is_named(*command, **options):
    total = sum(2 * x**3 + 3 * x + 5 for x in range(1000))
    assert run(*command, **options).stdout == f"{total}\n"
    result = valgrind("--cache-sim=no", "--cachegrind-out-file=counts", *command, tool="cachegrind",
                      **options)
    assert result.stdout == f"{total}\n"
    rows = re.search(r"^fl=cubic\.poly\nfn=cubic\n((?:\d.*\n)*)", Path("counts").read_text(), re.M)
    assert rows[1].splitlines()[1:] == ["2 2000", "3 2000", "4 2000"]


@not_emulated(reason="there is no Python there")
def test_the_example_in_python():
    assert_cubic_is_named(sys.executable, "-S", EXAMPLES / "polynomial.py",
                          env={"LD_LIBRARY_PATH": LIB})


@pytest.mark.full
@not_emulated(reason="rustc is this machine's")
def test_the_example_in_rust():
    run(need_program("rustc"), "-g", "-D", "warnings", "-L", LIB,
        shutil.copy(EXAMPLES / "polynomial.rs", "."))
    assert_cubic_is_named("./polynomial")
