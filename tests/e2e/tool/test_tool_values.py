# SPDX-License-Identifier: GPL-2.0-or-later
"""--values: what the tool records of arguments and results, and how the reader shows them."""

import json
import re
from pathlib import Path

import pytest

from agents import AGENTS, SOURCES
from harness import guest, jitreg, need_program, not_emulated, run, valgrind
from tracing import record

MANY = ",".join(["i32,f64,i32,f32,i64,f64", *["i32,f64"] * 5, "i32,f32,str,f64"])
VALUES = [f"--values={text}" for text in (
    "fib:i32->i64", "integers:i32,i64,u32,u64,ptr->u64", "halve: f32 -> f32", f"many:{MANY}->f64",
    "echo:str->str", "last:i32->i32", "hand_on:i32->i32", "wcwidth:i32->i32", "on_signal:i32",
    "leap:i32->i32", "quit:i32->i32", "f?b:str")]


def valued_calls(trace: str = "trace", *filters: str) -> list[str]:
    """Each call that has a value, as "name(arguments) = result", in the order of their ends."""
    found, stacks = [], {}
    for line in jitreg("dump", trace, *filters).stdout.split("\n")[:-1]:
        _, thread, kind, _, text = line.split("\t")
        stack = stacks.setdefault(thread, [])
        if kind == "enter":
            stack.append(text)
        elif kind in ("arguments", "result"):
            stack[-1] += f"({text})" if kind == "arguments" else f" = {text}"
        elif kind == "exit" and (call := stack.pop()) != text:
            found.append(call)
    return found


def expected_calls(output: str) -> list[str]:
    edge, past_the_file = output.split()[-2:]
    texts = ['""', r'"a\"b\\\n\t\x1b\xffé"', "NULL", "<bad pointer 0x10>",
             f'"xxx"<bad pointer {edge}>', f"<bad pointer {past_the_file}>", '"xx"',
             '"' + "x" * 256 + '"', '"' + "x" * 256 + '"...']
    return [
        "fib(1) = 1", "fib(0) = 0", "fib(2) = 1", "fib(1) = 1", "fib(3) = 2",
        f"integers(-1, {-2**63}, {2**32 - 1}, {2**64 - 1}, 0x20) = {output.split()[1]}",
        "halve(-inf) = -inf", "halve(0.2) = 0.1",
        "many(1, 2.5, 3, 4.5, 5, 6.5, 7, 8.5, 9, 10.5, 11, 12.5, 13, 14.5, 15, 16.5, -17, 18.5, "
        '"A", 0.1) = 206.6',
        *(call for i in range(3) for call in (f"last({i}) = {i + 1}", f"hand_on({i})",
                                              f"last({2 * i}) = {2 * i + 1}",
                                              f"wcwidth({64 + i}) = 1")),
        "on_signal(10)", "leap(0) = 0", "leap(7)", *(f"echo({text}) = {text}" for text in texts),
        "quit(0)"]


@pytest.mark.parametrize("options", [
    "--clock=time", "--mode=ring", "--min-duration=1",
    pytest.param("--fn-skip=printf", marks=pytest.mark.full)])
def test_every_type_and_every_way_in_and_out(options):
    trace = record("tool/values.c", options=[*VALUES, options])
    native = run(guest("tool/values.c", "-O2")).stdout
    assert trace.result.stdout.split()[:-2] == native.split()[:-2]
    assert "Warning" not in trace.result.stderr
    # The compiler chooses the order of printf's arguments.
    assert sorted(valued_calls()) == sorted(expected_calls(trace.result.stdout))


def test_values_change_no_call_and_no_count():
    def events(*options):
        trace = record("tool/values.c", "f9", "l1", "ea", options=options)
        return [event for event in trace.events() if event.kind not in ("arguments", "result")]
    assert events("--values=*:i32,str,f64->str") == events("--values=nothing:i32")


def test_generated_code_has_values_under_the_name_that_it_has_at_the_call():
    result = record("tool/valued_code.c", options=[
        f"--values={name}:i32->i32" for name in ("late", "first", "second")]).result
    assert result.stdout.split() == ["11", "21", "31", "41", "6"]
    assert valued_calls() == ["late(20) = 21", "second(40) = 41", "first(50)", "second = 6"]
    assert re.findall(r"--values=(\w+):\S+ matched code that had run", result.stderr) == ["late"]


@not_emulated(reason="there is no libtcc there")
def test_what_libtcc_compiled():
    record(guest("tcc_fib.c", "-ltcc", "-ldl"),
           options=["--values=fib:i32->i32", "--values=add:i32,i32->i32"])
    assert len(valued_calls()) == 177 + 88
    assert valued_calls()[-2:] == ["add(34, 21) = 55", "fib(10) = 55"]


@pytest.mark.full
@not_emulated(reason="the library is this machine's")
@pytest.mark.skipif(not (AGENTS / "pcre2.so").exists(), reason="it was left out")
def test_code_that_an_agent_names_and_a_function_that_it_wraps():
    record(guest(SOURCES / "patterns.c", "-lpcre2-8"), "no such text", env={
        "LD_PRELOAD": AGENTS / "pcre2.so"}, options=[
        "--values=pcre2:*:ptr->i32", "--values=pcre2_jit_compile_8:ptr,u32->i32"])
    calls = {re.sub(r"0x\w+", "P", call) for call in valued_calls()}
    assert "pcre2:no such text(P) = -1" in calls
    assert {call[-4:] for call in calls if call.startswith("pcre2_jit_compile_8(P, ")} == {" = 0"}


@pytest.mark.full
def test_a_cached_translation_records_values_too():
    for _ in range(2):
        record("tool/values.c", "f2", options=["--translation-cache=cache", VALUES[0]])
        assert valued_calls() == ["fib(1) = 1", "fib(0) = 0", "fib(2) = 1"]


def fib(n: int) -> int:
    return round(((1 + 5**0.5) / 2)**n / 5**0.5)


@pytest.mark.parametrize("options", ["--mode=trace", "--mode=ring --ring-size=5000"])
def test_values_stay_with_their_calls_across_chunks_and_a_ring_s_edge(options):
    record("tool/values.c", "f19", options=[VALUES[0], "--toggle-collect=fib", *options.split()])
    whole = [re.fullmatch(r"fib\((\d+)\) = (\d+)", call) for call in valued_calls()]
    assert all(fib(int(call[1])) == int(call[2]) for call in whole if call)
    if "ring" in options:
        assert any(whole) and valued_calls()[-1] == f"fib = {fib(19)}"
    else:
        assert all(whole) and len(whole) == 2 * fib(20) - 1


def test_replay_filters_and_timelines_show_them():
    record("tool/values.c", "f2", 'e"', options=VALUES)
    for more in ([], ["-t", "1"]):
        lines = jitreg("replay", "-F", "fib", "-F", "echo", *more, "trace").stdout.splitlines()
        assert [line.split("| ")[1] for line in lines[1:]] == [
            "fib(2) {", "  fib(1) = 1", "  fib(0) = 0", "} fib = 1", r'echo("\"") = "\""']
    chrome = json.loads(jitreg("export", "--format=chrome", "-F", "echo", "trace").stdout)
    assert [event["args"] for event in chrome["traceEvents"] if event["name"] == "echo"] == [
        {"arg1": r'"\""'}, {"result": r'"\""'}]
    jitreg("export", "--format=perfetto", "-F", "fib", "-D", "1", "-o", "out", "trace")
    packets = run(need_program("protoc"), "--decode_raw", input=Path("out").read_bytes(),
                  text=False).stdout
    assert re.findall(rb'10: "(\w+)"\s+6: "(\d+)"', packets) == [(b"arg1", b"2"), (b"result", b"1")]


@pytest.mark.parametrize("option, cause", [
    ("fib", "Give a pattern and a signature"), (":i32", "Give a pattern"), ("fib:", "Give a"),
    ("fib:i32,int->i64", "wrong at 'int->i64'. The types are"), ("fib:i32,", "lacks a type"),
    ("fib:i32-", "Put the option in quotes"), ("fib:i32 i32", "Put commas"),
    ("fib:->i32,i32", "Nothing may follow"), ("fib:" + "i32," * 32 + "i32", "at most 32")])
def test_a_bad_signature_is_refused_before_the_run(option, cause):
    result = valgrind(f"--values={option}", "echo", "ran", tool="jitreg", status=1)
    assert cause in result.stderr and not result.stdout and not list(Path().iterdir())


@pytest.mark.parametrize("mode", ["profile", "sample", "bbv", "code"])
def test_a_mode_without_single_calls_refuses(mode):
    result = valgrind(f"--mode={mode}", VALUES[0], "echo", "ran", tool="jitreg", status=1)
    assert f"does not fit --mode={mode}: only --mode=trace and --mode=ring" in result.stderr


def test_a_pattern_that_matches_nothing_is_named():
    result = record("tool/values.c", "l1", options=["--values=ns::lost:->i32"]).result
    assert "--values=ns::lost:->i32 matched nothing" in result.stderr
