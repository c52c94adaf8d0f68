# SPDX-License-Identifier: GPL-2.0-or-later
"""The demo JIT computes the right results, and the demo shows what it says it does."""

import json
import re
from pathlib import Path

import pytest

from harness import BUILD, ROOT, jitreg, run, valgrind

MINIJIT = BUILD / "minijit"
EXAMPLES = ROOT / "docs" / "examples"


def minijit(source, status=0):
    Path("p.mini").write_text(source, encoding="utf-8")
    return run(MINIJIT, "p.mini", status=status)


@pytest.mark.parametrize("source, result", [
    ("fn f() = 2 + 3 * 4 - 1 - 1", 12),
    ("fn f() = (0 - 5000000000) * 3", -15000000000),
    ("fn f() = (0 - 1 < 0) + 2 * (1 < 1)", 1),
    ("fn g(a) = 1 + abs(a) fn f() = g(0 - 4) * 10 + abs(2)", 52),
    ("fn f() = data[0] * 10 + data[1 + 2]", 25),
    ("fn g(a, b, c) = a * 100 + b * 10 + c fn f() = g(1, g(0, 0, 2), 3)", 123),
    ("fn fact(n) = if n then n * fact(n - 1) else 1 fn f() = fact(20)", 2432902008176640000),
    ("inline fn g(a, b) = a * 10 + b inline fn h(c) = 1 + g(c, g(2, c)) fn f() = 5 + h(3)", 59),
    ("inline fn fact(n) = if n then n * fact(n - 1) else 1 fn f() = fact(5)", 120),
    ("fn g() = 1 inline fn h() = g() fn g() = 2 fn f() = h()", 1),
    ("\ufeff# saved on Windows\r\nfn f() =\r\n\t7 # no last newline", 7),
])
def test_results(source, result):
    assert minijit(source).stdout == f"{result}\n"


@pytest.mark.parametrize("bug, status, printed", [
    ("none", 0, "35\n"), ("stale", 0, "35\n"), ("clobber", 0, "35\n"), ("misalign", 0, "35\n"),
    ("wild", -11, ""), ("operator", 0, "21\n"), ("other", 2, "")])
def test_planted_bugs(bug, status, printed):
    program = EXAMPLES / "minijit" / "bugs.mini"
    assert run(MINIJIT, f"--bug={bug}", program, status=status).stdout == printed


@pytest.mark.portable
@pytest.mark.parametrize("source, message", [
    ("fn f() =\n\n x", "p.mini:3: unknown name 'x'"),
    ("fn f() = g()", "unknown function 'g'"),
    ("fn g(a) = a fn f() = g(1, 2)", "wrong number of arguments for 'g'"),
    ("fn f() = if 1 then 2", "expected 'else'"),
    ("fn f() = 99999999999999999999", "bad number"),
    pytest.param("fn f() = " + "(" * 100000, "nested too deeply", id="deep"),
    pytest.param("fn f() = 1" + "+1" * 200000, "no room", id="long"),
    pytest.param("inline fn f() = 1" + " inline fn f_() = f() + f() inline fn f() = f_()" * 30,
                 "too many inlined calls", id="doubling"),
    ("", "must end with a function"),
])
def test_errors(source, message):
    assert message in minijit(source, status=1).stderr


def test_lines():
    Path("p.mini").write_text("fn g(i) =\n  data[i]\n\nfn h() = 0 fn f() = 1 +\n  g(4)\n  + 2\n")
    shown = valgrind("-q", MINIJIT, "p.mini").stderr
    assert re.findall(r"\w+ \(p.mini:\d+\)", shown) == ["g (p.mini:2)", "f (p.mini:5)"]
    assert "Warning" not in shown


def test_inlined_calls():
    Path("p.mini").write_text("inline fn g(i) =\n  data[i]\ninline fn h(i) = 1 + g(i)\n"
                              "fn f() = h(0) +\n  h(4)\n")
    shown = valgrind("-q", MINIJIT, "p.mini").stderr
    addresses, frames = zip(*re.findall(r"(0x\w+): (\w+ \(p.mini:\d+\))", shown))
    assert frames == ("g (p.mini:2)", "h (p.mini:3)", "f (p.mini:5)")
    assert len(set(addresses)) == 1 and "Warning" not in shown


def test_call_counts():
    valgrind(MINIJIT, EXAMPLES / "minijit" / "sample.mini", tool="jitreg")
    functions = json.loads(jitreg("report", "--format=json").stdout)["functions"]
    assert {f["name"]: f["calls"] for f in functions if f["jit"]} == {
        "answer": 1, "sum_items": 3, "item": 2, "fib": 177}


def test_the_demo():
    shown = run(EXAMPLES / "demo", BUILD).stdout
    _, _, unnamed, named, traced, _ = shown.split("\n== ")

    def frames(text):
        return re.findall(r"(?:at|by) 0x[0-9A-F]+: ([\w?]+)", text)[:6]

    assert "Invalid read of size 8" in unnamed and "Invalid read of size 8" in named
    assert frames(unnamed) == ["???"] * 4 + ["run", "main"]
    assert frames(named) == ["item", "sum_items", "sum_items", "answer", "run", "main"]
    assert frames(named.split("$ cat inlined.mini")[1])[:4] == ["item", "last", "answer", "run"]
    report, replay = traced.split("$ jitreg replay")
    assert re.search(r"\b177\b.*\bfib\b", report)
    assert re.search(r"answer.*sum_items.*item.*fib", replay, re.DOTALL)
