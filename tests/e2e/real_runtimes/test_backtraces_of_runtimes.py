# SPDX-License-Identifier: GPL-2.0-or-later
"""Memcheck's stack for a bad read in a C helper that real runtimes call from generated code."""

import re
import shutil
from collections import namedtuple
from pathlib import Path

import pytest

from harness import BUILD, GUESTS, guest, need_program, not_emulated, run, valgrind
from runtimes import from_conda
from tracing import Trace

pytestmark = not_emulated(reason="the runtimes are this machine's")

SOURCES = GUESTS / "backtraces"
START = "__libc_start_call_main __libc_start_main\\S* _start"
# PyPy has no symbol there. CPython's has size 0, which Valgrind's own reader leaves out.
UNNAMED_START = START.removesuffix("_start") + "-"
PAGE = 4096

# `name` is "jit" in unnamed generated code, and "-" in an object without symbols.
Frame = namedtuple("Frame", "address name is_generated")


def install_helper(*more_sources, name="helper.so"):
    sources = [SOURCES / source for source in more_sources]
    shutil.copy(guest(SOURCES / "helper.c", "-shared", "-fPIC", *sources), name)


def remove_perf_map(pid):
    Path(f"/tmp/perf-{pid}.map").unlink(missing_ok=True)


def memcheck(*arguments, **options):
    """Gives the run, with Memcheck's own output as `log`."""
    result = valgrind("--num-callers=200", "--show-below-main=yes", "--log-file=log",
                      "--read-inline-info=no", *arguments, timeout=900, **options)
    result.log = Path("log").read_text(errors="replace")
    remove_perf_map(re.match(r"==(\d+)", result.log)[1])
    return result


def bad_read(log):
    text = re.search(r"Invalid read.*\n(.* read_past .*\n(?:.* by 0x.*\n)*)", log)[1]
    frames = []
    for address, name, place in re.findall(r"0x(\w+): (.*?)(?: \((in .*|\S+:\d+)\))?$", text, re.M):
        is_generated = not place or place == "in [jit]" or "(deleted)" in place
        if name == "???":
            name = "jit" if is_generated else "-"
        frames.append(Frame(int(address, 16), name.replace(" ", ""), is_generated))
    return frames


def stack_of(*command, **options):
    return bad_read(memcheck("--undef-value-errors=no", *command, **options).log)


def assert_names(stack, pattern):
    names = " ".join(frame.name for frame in stack)
    assert re.fullmatch(pattern, names), names


def gdb_stacks(anchor, *command):
    """GDB's callers of `anchor` at each of its calls in a native run, as offsets in their pages."""
    output = run(need_program("gdb"), "-nx", "-batch", "-x", SOURCES / "frames.gdb",
                 "-ex", f"python print_stacks('{anchor}')", "--args", *command).stdout
    remove_perf_map(re.search(r"^pid (\d+)", output, re.M)[1])
    return [[int(counter) % PAGE for counter in line.split()[1:]]
            for line in re.findall(rf"^stack {anchor} (.*)", output, re.M)]


def callers(stack, anchor):
    """The same from our stack, where each address is one before the return address."""
    position = [frame.name for frame in stack].index(anchor)
    return [(frame.address + 1) % PAGE for frame in stack[position + 1:]]


def assert_gdb_agrees_below(stack, anchor, *command):
    """GDB cannot cross these runtimes' frames, but it knows the stack on the way into them."""
    assert callers(stack, anchor) in gdb_stacks(anchor, *command)


def test_pcre2():
    program = guest(SOURCES / "pcre2_callout.c", SOURCES / "helper.c", "-lpcre2-8")
    stack = stack_of(program)
    assert_names(stack, "read_past helper on_callout jit - pcre2_jit_match_8 pcre2_match_8 "
                        f"search main {START}")
    assert_gdb_agrees_below(stack, "pcre2_jit_match_8", program)


def test_luajit():
    install_helper()
    command = [need_program("luajit"), SOURCES / "calls.lua"]
    stack = stack_of(*command)
    assert_names(stack, f"read_past helper jit - lua_pcall - - - lua_cpcall main {START}")
    assert_gdb_agrees_below(stack, "lua_pcall", *command)


@pytest.mark.full
@pytest.mark.parametrize("debug, through", [("0x10", r"JIT\$inner execute_ex"),
                                            ("0", "jit execute_ex")])
def test_php(debug, through):
    install_helper()
    settings = ["zend_extension=opcache", "extension=ffi", "opcache.enable_cli=1",
                "opcache.file_update_protection=0", "opcache.jit=function",
                "opcache.jit_buffer_size=8M", f"opcache.jit_debug={debug}"]
    command = [need_program("php"), "-n", *(f"-d{setting}" for setting in settings),
               SOURCES / "calls.php"]
    stack = stack_of(*command)
    assert_names(stack, f"read_past helper - - ffi_call - {through} zend_execute "
                        f"zend_execute_scripts php_execute_script - - {START}")
    assert_gdb_agrees_below(stack, "execute_ex", *command)


@pytest.mark.full
def test_mono():
    install_helper()
    run(need_program("mcs"), "-out:calls.exe", SOURCES / "calls.cs")
    command = [need_program("mono"), "--jitmap", "calls.exe"]
    log = memcheck("--undef-value-errors=no", *command).log
    # Mono writes the end of its map at exit, after it has unmapped its code.
    for address, name in re.findall(r"(0x\w+): (.*)", log.partition("named afterwards")[2]):
        log = log.replace(f"{address}: ???", f"{address}: {name}")
    stack = bad_read(log)
    methods = " ".join(rf"\S*{name}\S*"
                       for name in ("helper", "Inner", "Outer", "Main", "runtime_invoke"))
    assert_names(stack, f"read_past helper {methods} - - - mono_jit_exec mono_main - {START}")
    assert_gdb_agrees_below(stack, "mono_jit_exec", *command)
    traced = valgrind("--jitreg-out-file=trace", *command, tool="jitreg", timeout=900)
    pid = re.match(r"==(\d+)", traced.stderr)[1]
    listed = [row.split(" ", 2) for row in Path(f"/tmp/perf-{pid}.map").read_text().splitlines()]
    remove_perf_map(pid)
    trace = Trace("trace")
    bare = [int(name, 16) for name in trace.functions if name.startswith("0x")]
    assert [name for start, size, name in listed
            if any(0 <= address - int(start, 16) < int(size, 16) for address in bare)] == []
    assert [trace.calls(f"Calls:{name}") for name in ("Main ()", "Outer (int)", "Inner (int)")] == \
        [1, 2, 2]


@pytest.mark.full
def test_pypy():
    install_helper()
    pypy, arguments = need_program("pypy3"), ["-S", SOURCES / "calls_pypy.py"]
    stack = stack_of(pypy, *arguments)
    assert_names(stack, f"read_past helper jit (- )+pypy_main_startup {UNNAMED_START}")
    # All but the three frames that enter the compiled loop are there when it is interpreted too.
    [interpreted] = gdb_stacks("read_past", pypy, "--jit", "off", *arguments)
    outer = callers(stack, "jit")[4:]
    assert len(outer) > 20 and interpreted[-len(outer):] == outer


@pytest.mark.full
def test_node():
    install_helper("addon.c", name="helper.node")
    command = [need_program("node"), "--perf-basic-prof", "--interpreted-frames-native-stack",
               SOURCES / "calls.js"]
    stack = stack_of(*command)
    assert_names(stack, rf"read_past helper from_node .* \S*inner\S* \S*outer\S* .* {START}")
    assert_gdb_agrees_below(stack, "Builtins_JSEntry", *command)
    # Without tracking, Valgrind goes on to guess at frames below _start.
    by_frame_pointers = stack_of("--jit-unwind=info", *command)[:len(stack)]
    assert [frame.name for frame in stack] == [frame.name for frame in by_frame_pointers]


@pytest.mark.full
def test_cpython():
    install_helper()
    python, script = from_conda("python3"), SOURCES / "calls_cpython.py"
    stack = stack_of(python, "-S", "-X", "perf", script)
    assert_names(stack, r"read_past helper .* py::inner\S* .* py::outer\S* .* py::<module>\S* .* "
                 + UNNAMED_START)
    assert_gdb_agrees_below(stack, "Py_RunMain", python, "-S", "-X", "perf", script)


@pytest.mark.full
@pytest.mark.parametrize("mode", ["-Xint", "-Xbatch"])
def test_hotspot_reports_a_bug_in_a_jni_library_and_nothing_else(mode):
    install_helper()
    run(need_program("javac"), "-d", ".", SOURCES / "Calls.java")
    log = memcheck(f"--suppressions={BUILD}/libexec/valgrind/hotspot.supp", "--leak-check=full",
                   need_program("java"), "-XX:+PreserveFramePointer", "-XX:+UseSerialGC", "-Xmx64m",
                   "-XX:CompileCommand=dontinline,Calls::*", mode, "Calls").log
    assert "ERROR SUMMARY: 1 errors from 1 contexts" in log
    # The native method, inner, outer, main, and the stub that calls Java from C++.
    assert_names(bad_read(log), r"read_past helper Java_Calls_helper (jit ){5}"
                 r"JavaCalls::call_helper\S* jni_invoke_static\S* jni_CallStaticVoidMethod "
                 r"JavaMain ThreadJavaMain start_thread clone")


@pytest.mark.full
def test_erlang_reports_a_bug_in_a_driver_and_nothing_else():
    install_helper("driver.c")
    run(need_program("erlc"), SOURCES / "calls.erl")
    result = memcheck("--jit-private-stacks=yes", "--trace-children=yes",
                      "--trace-children-skip=*/erl_child_setup,*/dirname,*/basename,*/sed",
                      need_program("erl"), "+S", "1:1", "+sbwt", "none", "-noshell", "-s", "calls",
                      "main")
    assert result.stdout == "333338333350000\n"
    assert "ERROR SUMMARY: 1 errors from 1 contexts" in result.log
    assert_names(bad_read(result.log), "read_past helper driver_init .* jit .*start_thread clone")
