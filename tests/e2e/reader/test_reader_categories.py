# SPDX-License-Identifier: GPL-2.0-or-later
"""`report --by=category`: its rules, files of them, and real runtimes."""

import json
import re
from pathlib import Path

import pytest

from handmade import profile
from harness import jitreg, need_program, run
from runtimes import from_conda

NODE, LIBC = "/usr/bin/node", "/lib/libc.so.6"
COLLECT = ("v8::internal::Heap::CollectGarbage(int)", NODE)
COPY = ("memcpy", LIBC)
MAIN = ("main", NODE)
RULES = "# Mine\ncopying self libc.so* mem*  # moves\n\ngc calls libvm.so sweep all\n"


def categories(*arguments):
    text = jitreg("report", "--by=category", "--format=json", *arguments).stdout
    return {row["name"]: row["self"] for row in json.loads(text)["categories"]}


@pytest.fixture(name="made")
def made_profile():
    Path("made").write_bytes(profile({
        (MAIN,): 1,
        (MAIN, COPY): 2,
        (MAIN, COLLECT): 4,
        (MAIN, COLLECT, ("void v8::internal::Visit<int>(int)", NODE), COPY): 8,
        (MAIN, COLLECT, ("JS:^finalize a.js:1:1", None)): 16,
        (MAIN, COLLECT, ("JS:^finalize a.js:1:1", None), COPY): 32,
        (MAIN, ("bool v8::internal::compiler::Run<a::B<c, d> >(int)", NODE), COPY): 64,
        (MAIN, ("JS:*f a.js:2:1", None)): 128,
        (MAIN, ("Builtins_LdarHandler", NODE)): 256,
        (MAIN, ("Builtins_StringAdd", NODE)): 512,
        (MAIN, ("sweep all", "/lib/libvm.so")): 1024,
    }))
    return "made"


def test_a_helper_counts_for_the_part_that_called_it(made):
    assert categories(made) == {
        "runtime": 1, "native": 2 + 32, "gc": 4 + 8, "baseline": 16, "compiler": 64,
        "optimised": 128, "interpreter": 256, "stubs": 512, "uncovered": 1024}
    result = jitreg("report", "--by=category", made)
    assert "1,024  50.0%  uncovered\n" in result.stdout
    assert "no rule covers 50.0%, in libvm.so; --categories=FILE" in result.stderr


@pytest.mark.parametrize("saved", [
    RULES.encode(), RULES.encode("utf-8-sig"), RULES.encode("utf-16"), RULES.rstrip().encode(),
    b"\xfe\xff" + RULES.encode("utf-16-be"), RULES.replace("\n", " \r\n").encode(),
    RULES.replace("\n", "\r").encode(), RULES.replace(" s", "\ts").encode(),
    RULES.replace(" ", "\xa0").encode(), RULES.replace("gc calls", "  GC Calls").encode(),
    b"# caf\xe9\n" + RULES.encode()])
def test_the_users_rules_come_first_however_they_were_saved(made, saved):
    Path("rules").write_bytes(saved)
    found = categories("--categories=rules", made)
    assert (found["copying"], found["gc"]) == (2 + 8 + 32 + 64, 4 + 1024)
    assert "uncovered" not in found


@pytest.mark.parametrize("text, message", [
    (b"\r\n# x\r\ngc collect\r\n", "rules: line 3: a rule is CATEGORY REACH OBJECT FUNCTION"),
    (b"gc all * f", "line 1: the second word must be self, calls or else"),
    (b"gc: self * f", "line 1: a category's name has only"),
    (b"\ngc self * \xff", "line 2: this is not text"),
    (b"gc self * " + b"f" * 1024, "line 1: the line is longer"),
    (b"gc self * f\n" * 5000, "line 4097: there are more than 4,096 rules"),
    (b"\n" * (2**20 + 1), "at most 1 MiB")], ids=range(7))
def test_mistakes_in_rules(made, text, message):
    Path("rules").write_bytes(text)
    assert message in jitreg("report", "--by=category", "--categories=rules", made, status=1).stderr


def test_rules_that_cannot_be_used(made):
    for path in ("absent", "."):
        result = jitreg("report", "--by=category", f"--categories={path}", made, status=1)
        assert f"cannot read {path}" in result.stderr
    assert "goes with --by=category" in jitreg("report", "--categories=x", made, status=2).stderr


def shares(*command):
    jitreg("record", "-q", "--mode=profile", "--clock=instr", "-o", "run", "--", *command,
           env={"NODE_EXTRA_CA_CERTS": ""}, timeout=600)
    found = categories("run")
    assert found.get("uncovered", 0) < sum(found.values()) / 1000
    return {name: found.get(name, 0) / sum(found.values())
            for name in ("interpreter", "baseline", "optimised", "compiler", "gc")}


def check_runtime(computing, interpreting, allocating):
    compiled = shares(*computing)
    assert compiled["optimised"] > 0.5 > 0.05 > compiled["gc"] and compiled["compiler"] > 0
    interpreted = shares(*interpreting)
    assert interpreted["interpreter"] > 0.5
    assert interpreted["baseline"] == interpreted["optimised"] == 0
    assert shares(*allocating)["gc"] > 0.4


@pytest.mark.full
def test_node():
    node = need_program("node")
    spin = "function f() {{ let s = 0; for (let i = 0; i < {}; i++) s = s ^ i; return s }}; f()"
    keep = "let a = null; for (let i = 0; i < 1e6; i++) a = {next: a}"
    check_runtime([node, "-e", spin.format("1e8")], [node, "--jitless", "-e", spin.format("3e6")],
                  [node, "-e", keep])


@pytest.mark.full
def test_hotspot():
    Path("Work.java").write_text("""public class Work {
        static Object[] kept;
        public static void main(String[] given) {
            int sum = 1;
            for (int i = Integer.parseInt(given[0]); i > 0; i--) sum = sum * 31 ^ i;
            for (int i = Integer.parseInt(given[1]); i > 0; i--) kept = new Object[] {kept};
            System.out.println(sum);
        }}""")
    run(need_program("javac"), "Work.java")
    java = [need_program("java"), "-Xbatch", "-Xmx128m", "-Xmn4m"]
    check_runtime([*java, "Work", "200000000", "0"], [*java, "-Xint", "Work", "3000000", "0"],
                  [*java, "Work", "0", "1000000"])
    assert shares(*java, "-XX:+UseSerialGC", "Work", "0", "1000000")["gc"] > 0.4


@pytest.mark.full
def test_luajit():
    luajit = from_conda("luajit-with-symbols")
    spin = "local s = 0 for i = 1, 3e6 do s = s + i end"
    collect = "local a for i = 1, 2e4 do a = {a} end for i = 1, 20 do collectgarbage() end"
    check_runtime([luajit, "-e", spin], [luajit, "-joff", "-e", spin], [luajit, "-e", collect])


def test_a_runtime_without_symbols_is_not_guessed_at():
    Path("made").write_bytes(profile({(("luajit+0x11e00", "/usr/bin/luajit"),): 9}))
    assert categories("made") == {"uncovered": 9}


def test_a_flame_graph_takes_its_colours_from_them(made):
    text = jitreg("export", "--format=flamegraph", "--color-by=category", made).stdout
    copies = re.findall(r'<svg class="([\w-]+)"[^>]*><title>memcpy\n[^<]*</title><rect [^>]*'
                        r'fill="hsl\((\d+)', text)
    assert sorted(name for name, _ in copies) == ["compiler", "gc", "native", "native"]
    assert len({hue for _, hue in copies}) == 3
    assert ">uncovered</text>" in text
    assert "only for a flame graph" in jitreg("export", "--format=folded", "--color-by=category",
                                              made, status=2).stderr
