# SPDX-License-Identifier: GPL-2.0-or-later
"""Under `jitreg run`, Memcheck reports the bugs of a program and none of its runtime's."""

import re
import shutil
from pathlib import Path

import pytest

from agents import AGENTS, SOURCES
from harness import GUESTS, guest, jitreg, need_program, not_emulated, run
from runtimes import locate, prepare

pytestmark = not_emulated(reason="the runtimes are this machine's")

full = pytest.mark.full
needs_pcre2 = pytest.mark.skipif(not (AGENTS / "pcre2.so").exists(), reason="it was left out")
BUGS = GUESTS / "backtraces"
HELPER = BUGS / "helper.c"
FRAME = re.compile(r"0x\w+: (.*?)(?: \((?:in .*|\S+:\d+)\))?$", re.M)


def check(*command: object) -> tuple[str, list[str]]:
    """Gives the program's output, and each error as its heading and the names of its frames."""
    result = jitreg("run", "-q", "--log-file=log", "--read-inline-info=no", *command, timeout=900)
    log = "".join(path.read_text(errors="replace") for path in sorted(Path().glob("log*")))
    for address, name in re.findall(r"(0x\w+): (.*)", log.partition("named afterwards")[2]):
        log = log.replace(f"{address}: ???", f"{address}: {name}")
    errors = re.findall(r"^==\d+== (\w.*)\n((?:==\d+== +(?:at|by) .*\n)+)", log, re.M)
    return result.stdout, [" < ".join([heading, *FRAME.findall(frames)])
                           for heading, frames in errors]


def assert_is_quiet(*command: object) -> None:
    assert check("--leak-check=full", "--", *command) == (run(*command).stdout, [])


@pytest.mark.parametrize("program, source", [
    ("luajit", "correct.lua"),
    pytest.param("node", "correct.js", marks=full),
    pytest.param("php", "correct.php", marks=full),
    pytest.param("pypy3", "correct.py", marks=full),
    pytest.param("pypy3", "hot.py", marks=full),
    pytest.param("python3", "correct.py", marks=full)])
def test_a_correct_script(program: str, source: str) -> None:
    assert_is_quiet(locate(program), SOURCES / source)


@full
def test_a_correct_program_on_mono() -> None:
    run(need_program("mcs"), "-out:correct.exe", SOURCES / "Correct.cs")
    assert_is_quiet(need_program("mono"), "correct.exe")


@full
@pytest.mark.parametrize("command", ["lli fib.ll",
                                     "erl +S 1:1 +sbwt none -noshell -s fib main -s init stop"])
def test_a_correct_fib(command: str) -> None:
    assert_is_quiet(*prepare(command.split()))


@needs_pcre2
@pytest.mark.parametrize("bits", [8, pytest.param(16, marks=full), pytest.param(32, marks=full)])
def test_correct_searches_with_pcre2(bits: int) -> None:
    program = guest(SOURCES / "patterns.c", f"-DPCRE2_CODE_UNIT_WIDTH={bits}", f"-lpcre2-{bits}")
    assert_is_quiet(program, r"\d+ms", "(?i)LAZY", "(?m)^a", "[xz]", "(*UTF)q.*g")


@needs_pcre2
@pytest.mark.parametrize("misuse, heading", [
    ("long", "Unaddressable"), pytest.param("freed", "Unaddressable", marks=full),
    pytest.param("unset", "Uninitialised", marks=full)])
def test_a_bad_subject_is_still_reported(misuse: str, heading: str) -> None:
    program = guest(SOURCES / "patterns.c", "-DPCRE2_CODE_UNIT_WIDTH=8", "-lpcre2-8")
    _, [error] = check("--", program, "--", misuse)
    assert error.startswith(heading) and error.endswith("< search < misuse < main")


def assert_finds_only_the_bug(callers: str, *command: object) -> None:
    _, [error] = check("--", *command)
    assert re.fullmatch(rf"Invalid read of size 4 < read_past < helper < {callers}", error), error


@needs_pcre2
def test_a_bug_in_a_callout() -> None:
    assert_finds_only_the_bug(r"on_callout < pcre2:b\+\(\?C1\) < .* < search < main",
                              guest(BUGS / "pcre2_callout.c", HELPER, "-lpcre2-8"))


@pytest.mark.parametrize("program, source, callers", [
    ("luajit", "calls.lua", r"TRACE_1 calls.lua:6 < .* < main"),
    pytest.param("node", "calls.js", r"from_node .*inner .*outer .* < (main|\(below main\))",
                 marks=full),
    pytest.param("pypy3", "calls_pypy.py",
                 r"loop calls_pypy.py:10 \[loop \d+\] < .* < pypy_main_startup < \(below main\)",
                 marks=full),
    pytest.param("python3", "calls_cpython.py",
                 r".* < py::inner.* < py::outer.* < (main|\(below main\))", marks=full)])
def test_a_bug_in_a_library(program: str, source: str, callers: str) -> None:
    shutil.copy(guest(HELPER, "-shared", "-fPIC"), "helper.so")
    shutil.copy(guest(HELPER, "-shared", "-fPIC", BUGS / "addon.c"), "helper.node")
    assert_finds_only_the_bug(callers, locate(program), BUGS / source)


@full
def test_a_bug_in_a_library_of_php() -> None:
    shutil.copy(guest(HELPER, "-shared", "-fPIC"), "helper.so")
    assert_finds_only_the_bug(r".* < JIT\$inner < .* < \(below main\)", need_program("php"),
                              "-dopcache.jit=function", BUGS / "calls.php")


@full
def test_a_bug_in_a_library_of_mono() -> None:
    shutil.copy(guest(HELPER, "-shared", "-fPIC"), "helper.so")
    run(need_program("mcs"), "-out:calls.exe", BUGS / "calls.cs")
    assert_finds_only_the_bug(r".*Calls:Inner.*Calls:Outer.*Calls:Main.* < \(below main\)",
                              need_program("mono"), "calls.exe")


@full
def test_a_bug_in_a_library_of_lli() -> None:
    Path("calls.ll").write_text("""declare i32 @helper(i32)
        define i32 @inner() { %1 = call i32 @helper(i32 1)  ret i32 0 }
        define i32 @main() { %1 = call i32 @inner()  ret i32 0 }""")
    assert_finds_only_the_bug(r"inner < main < .* < main", need_program("lli"),
                              f"-load={guest(HELPER, '-shared', '-fPIC')}", "calls.ll")


@full
def test_a_bug_in_a_driver_of_erlang() -> None:
    shutil.copy(guest(HELPER, "-shared", "-fPIC", BUGS / "driver.c"), "helper.so")
    run(need_program("erlc"), BUGS / "calls.erl")
    assert_finds_only_the_bug(r"driver_init < .* < global::call_light_bif\w* < .* < clone",
                              need_program("erl"), "+S", "1:1", "+sbwt", "none", "-noshell",
                              "-s", "calls", "main")
