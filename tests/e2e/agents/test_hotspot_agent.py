# SPDX-License-Identifier: GPL-2.0-or-later
"""HotSpot's agent, against what the virtual machine itself says of its code and its stacks."""

import re
from pathlib import Path

import pytest

from harness import (BIN, BUILD, GUESTS, ROOT, guest, jitreg, need_program, not_emulated, run,
                     valgrind)
from tracing import Trace

AGENT = BUILD / "libexec/jitreg/hotspot.so"
SOURCES = GUESTS / "hotspot"
NOTHING, READ_PAST, LEAK_AND_TRACE = range(3)

needs_agent = pytest.mark.skipif(not AGENT.exists(), reason="configure found no JDK")


def with_java(test):
    return pytest.mark.full(needs_agent(not_emulated(reason="Java is this machine's")(test)))


def compile_java(source):
    run(need_program("javac"), "-d", ".", source)


def orders(deed, *more):
    """Java's arguments for Orders.java."""
    compile_java(SOURCES / "Orders.java")
    headers = Path(need_program("javac")).resolve().parents[1] / "include"
    library = guest(SOURCES / "visit.c", "-shared", "-fPIC", f"-I{headers}", f"-I{headers}/linux")
    return ["shop.Orders", library, deed, *more]


def memcheck(*java_arguments, options=()):
    """Gives the run, with Memcheck's own output as `log`."""
    result = jitreg("run", "--log-file=log", "--leak-check=full", *options, "--", "java",
                    *java_arguments, timeout=900)
    result.log = Path("log").read_text()
    return result


def record(*java_arguments):
    result = jitreg("record", "--clock=instr", "--jitreg-out-file=trace", "--", "java",
                    *java_arguments, timeout=900)
    assert "Warning" not in result.stderr and "no names" not in result.stderr
    return Trace("trace", result)


def stacks(heading, log):
    """The frames after each match of `heading`, as (name, place)."""
    return [re.findall(r"0x\w+: (.*) \((.*)\)$", text, re.M)
            for text in re.findall(rf"{heading}.*\n((?:==\d+== +(?:at|by) .*\n)+)", log)]


def test_names_read_as_in_source_code():
    cases = {
        ("LMain;", "main", "([Ljava/lang/String;)V", "Main.java"): "Main.main(String[]) Main.java",
        ("La/b/C$D;", "<init>", "()V", "C.kt"): "a.b.C$D.<init>() a/b/C.kt",
        ("La/C;", "f", "(BCDFIJSZZZZZZZZZZ[[I)J", "x/C.scala"):
            f"a.C.f(byte, char, double, float, int, long, short, {'boolean, ' * 10}int[][]) "
            "x/C.scala",
        ("LC;", "f", "(Ljava/lang/ref/Cleaner;Ljava/sql/Date;LL;)LC;", "C.java"):
            "C.f(java.lang.ref.Cleaner, java.sql.Date, L) C.java",
        ("La/C$$Lambda$1.0x0800;", "run", "()V", "C"): "a.C$$Lambda$1/0x0800.run() a/C",
        ("Lgrün/C;", "\ud835\udc65", "()V", "\ud835\udc65.java"): "grün.C.𝑥() grün/𝑥.java",
        ("L", "", "([[Ljava/lang/", ""): ".([][]) ",
    }
    program = guest(SOURCES / "signatures.c", "-D_GNU_SOURCE",
                    ROOT / "jitreg/agents/hotspot/signatures.c")
    words = [word.encode(errors="surrogatepass") for case in cases for word in case]
    result = valgrind("-q", "--error-exitcode=9", "--leak-check=full", program, *words)
    assert result.stdout.splitlines() == list(cases.values())


@needs_agent
def test_it_does_nothing_outside_valgrind():
    result = run(guest(SOURCES / "minimal_vm.c", "-ldl"), AGENT)
    assert (result.stdout, result.stderr) == ("0\n0\n", "")


@needs_agent
def test_a_failure_is_told_once_and_the_program_runs_on():
    result = valgrind("-q", guest(SOURCES / "minimal_vm.c", "-ldl"), AGENT, tool="none")
    assert result.stdout == "asked\n0\n0\n"
    assert re.fullmatch(r"\S+ jitreg: HotSpot's code gets no names: .* has no JVMTI\n",
                        result.stderr)


@with_java
def test_refused_names_are_told_once():
    compile_java(GUESTS / "runtimes/Fib.java")
    result = valgrind("-q", "--jit=yes", "--jit-sources=none", "java", f"-agentpath:{AGENT}", "Fib",
                      tool="none", timeout=900)
    assert result.stdout == "1346269\n" and result.stderr.count("gets no names") == 1


@with_java
def test_with_no_flag_all_generated_code_has_a_name():
    command = orders(NOTHING, "chores")
    trace = record(*command)
    assert trace.result.stdout == run("java", *command).stdout
    generated = {name for name, row in trace.functions.items() if row["object"] == "[jit]"}
    assert {"Interpreter", "call_stub", "shop.Orders.visit(int, int) [native]"} <= generated
    assert any(name.startswith("shop.Orders.total(shop.Orders$Cart, int) [") for name in generated)
    assert [name for name in generated if re.match(r"\W*0x|\?", name)] == []


@with_java
def test_tiers_are_those_that_hotspot_prints():
    compile_java(GUESTS / "runtimes/Loops.java")
    trace = record("-Xbatch", "-XX:+PrintCompilation", "Loops")
    printed = {(method, level, bool(osr)) for osr, level, method in re.findall(
        r"^ +\d+ +\d+ (%)?[ sb!]+([1-4]) +Loops::(\w+)", trace.result.stdout, re.M)}
    named = {(method, level, bool(osr)) for method, level, osr in re.findall(
        r"Loops\.(\w+)\(.*\) \[tier (\d)( OSR)?\]", jitreg("symbols", "trace").stdout)}
    assert named == printed >= {("spin", "3", True), ("spin", "4", True), ("spin", "4", False)}


@with_java
def test_an_unloaded_method_loses_its_name():
    compile_java(SOURCES / "Plugins.java")
    record("-Xbatch", "-XX:+UseSerialGC", "Plugins")
    dump = run("sh", "-c", f"{BIN}/jitreg dump trace | grep code-").stdout
    changes = re.findall(r"\t(code-\w+)\t.*Plugins\$Plugin\.applyAsInt\(int\)", dump)
    assert changes == ["code-add", "code-retire"]


@with_java
def test_inlined_frames_are_those_of_javas_own_stack_traces():
    result = memcheck("-Xbatch", *orders(LEAK_AND_TRACE), options=["--undef-value-errors=no"])
    traces = {tuple(re.findall(r"at (.*)\((.*)\)", text)[1:])
              for text in result.stderr.split("java.lang.Error")[1:]}
    assert sorted(map(len, traces)) == [3, 4, 5]

    tiers = {trace: set() for trace in traces}
    for stack in stacks("definitely lost in", result.log):
        names = [name for name, _ in stack]
        assert names[1] == "Java_shop_Orders_visit"
        frames = stack[3:names.index("call_stub")]  # from the native method's caller
        [trace] = (trace for trace in traces if len(trace) == len(frames))
        for (name, place), expected in zip(frames, trace):
            assert name == "Interpreter" or (name.split("(")[0], place) == expected
        if not any(name.endswith("]") or name == "Interpreter" for name, _ in frames[:-2]):
            tiers[trace].add(frames[-2][0].split(") ")[1])
    # Each stack was seen with all its calls inlined into `total`, by both compilers.
    assert list(tiers.values()) == [{"[tier 3]", "[tier 4]"}] * 3


@with_java
def test_memcheck_is_quiet_on_a_correct_program():
    command = orders(NOTHING, "chores")
    result = memcheck(*command)
    assert "ERROR SUMMARY: 0 errors" in result.log and "Warning" not in result.log
    assert result.stdout == run("java", *command).stdout


@with_java
def test_memcheck_names_the_callers_of_a_bug_in_native_code():
    log = memcheck("-Xbatch", *orders(READ_PAST)).log
    assert "ERROR SUMMARY: 3 errors from 3 contexts" in log
    stack = stacks("Invalid read", log)[1]
    assert stack[1:5] == [("shop.Orders.visit(int, int) [native]", "in [jit]"),
                          ("shop.Orders$Cart.price(int)", "Orders.java:18"),
                          ("shop.Orders$Cart.price(long[], String)", "Orders.java:22"),
                          ("shop.Orders.total(shop.Orders$Cart, int) [tier 4]", "Orders.java:34")]
    assert re.fullmatch(r"Interpreter call_stub JavaCalls::.* JavaMain .* start_thread clone",
                        " ".join(name for name, _ in stack[5:]))


@with_java
def test_each_compiled_method_has_its_position() -> None:
    """Many of them run before the agent has given their name and their lines."""
    compile_java(GUESTS / "markers/Marked.java")
    trace = record("-XX:CompileThresholdScaling=0.05", "Marked", 10)
    methods = [row for name, row in trace.functions.items() if "[tier" in name]
    assert len(methods) > 20 and [row["name"] for row in methods if not row["line"]] == []
    assert {(row["file"], row["line"]) for row in methods if "Marked.crunch" in row["name"]} <= {
        ("Marked.java", 6), ("Marked.java", 7), ("Marked.java", 8)}
