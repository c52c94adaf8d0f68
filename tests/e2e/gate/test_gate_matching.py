# SPDX-License-Identifier: GPL-2.0-or-later
"""Which function of the new run `jitreg diff` takes for which of the old."""

import random

import pytest

from costs import Calls, costs, diff
from harness import jitreg

# Each case has names of its own, so that all share one pair of recordings. Within a case, a
# function is known by its number of calls. A row is (old calls, new calls, merged).
CASES = {
    "tiers": ([("JS:~a /o/a.js:3:5", 1), ("JS:^a /o/a.js:3:5", 2), ("JS:*a /o/a.js:3:5", 4)],
              [("JS:*a /n/a.js:9:5", 8)], {(7, 8, False)}),
    "older-v8": ([("Function:~b /o/b.js:3", 1), ("LazyCompile:*b /o/b.js:3", 2)],
                 [("LazyCompile:*b /n/b.js:4", 4)], {(3, 4, False)}),
    "spaces": ([("JS:*get c /o x/c.js:3:5", 1)], [("JS:*get c file:///n y/c.js:4:5", 2)],
               {(1, 2, False)}),
    "files": ([("JS:*d /o/d.js:1:1", 1), ("JS:*d /o/lib/d.js:1:1", 2), ("JS:*d /o/x/d.js:1:1", 3)],
              [("JS:*d /n/d.js:2:1", 4), ("JS:*d /n/lib/d.js:2:1", 5), ("JS:*d /n/x/d.js:2:1", 6)],
              {(1, 4, False), (2, 5, False), (3, 6, False)}),
    "renamed-file": ([("JS:*e /o/e1.js:1:1", 1), ("JS:* /o/e1.js:2:1", 2)],
                     [("JS:*e /n/e2.js:1:1", 3), ("JS:* /n/e2.js:2:1", 4)],
                     {(1, 3, False), (2, 4, False)}),
    "shifted-onto-a-namesake": ([("JS:* /o/f.js:1:9", 1), ("JS:* /o/f.js:2:9", 2)],
                                [("JS:* /n/f.js:2:9", 3), ("JS:* /n/f.js:3:9", 4)],
                                {(1, 3, False), (2, 4, False)}),
    "reordered-with-their-owners": (
        [("JS:*g /o/g.js:1:1", 1), ("JS:* /o/g.js:2:9", 2), ("JS:*h /o/g.js:5:1", 3),
         ("JS:* /o/g.js:7:9", 4)],
        [("JS:*h /n/g.js:1:1", 5), ("JS:* /n/g.js:3:9", 6), ("JS:*g /n/g.js:6:1", 7),
         ("JS:* /n/g.js:7:9", 8)], {(1, 7, False), (2, 8, False), (3, 5, False), (4, 6, False)}),
    "reordered-by-as-many-lines": (
        [("JS:*g2 /o/g2.js:1:1", 1), ("JS:* /o/g2.js:2:9", 2), ("JS:*h2 /o/g2.js:5:1", 3),
         ("JS:* /o/g2.js:6:9", 4)],
        [("JS:*h2 /n/g2.js:1:1", 5), ("JS:* /n/g2.js:2:9", 6), ("JS:*g2 /n/g2.js:5:1", 7),
         ("JS:* /n/g2.js:6:9", 8)], {(1, 7, False), (2, 8, False), (3, 5, False), (4, 6, False)}),
    "one-more-namesake": ([("JS:* /o/i.js:1:9", 1), ("JS:* /o/i.js:2:9", 2)],
                          [("JS:* /n/i.js:1:9", 4), ("JS:* /n/i.js:2:9", 8),
                           ("JS:* /n/i.js:3:9", 16)], {(3, 28, True)}),
    "one-more-ran": (
        [("JS:*j /o/j.js:1:1", 1), ("JS:* /o/j.js:3:9", 2), ("JS:*k /o/j.js:9:1", 3)],
        [("JS:*j /n/j.js:2:1", 4), ("JS:* /n/j.js:3:9", 5), ("JS:* /n/j.js:4:9", 6),
         ("JS:*k /n/j.js:10:1", 7)], {(1, 4, False), (0, 5, False), (2, 6, False), (3, 7, False)}),
    "merged-and-even": ([("JS:*l /o/l.js:1:1", 1), ("JS:*l /o/l.js:2:1", 2)],
                        [("JS:*l /n/l.js:5:3", 3)], {(3, 3, True)}),
    "hotspot": ([("M.f(int) [tier 3]", 1), ("M.f(int) [tier 4 OSR]", 2), ("M.f(long) [tier 4]", 4)],
                [("M.f(int) [tier 4]", 8), ("M.f(long) [tier 1]", 16)],
                {(3, 8, False), (4, 16, False)}),
    "lambdas": ([("M$$Lambda$1/0x0000000800c01000.run() [tier 3]", 1)],
                [("M$$Lambda$2/0x0000000800c01a00.run() [tier 4]", 2)], {(1, 2, False)}),
    "luajit": ([("TRACE_1 m.lua:5", 1), ("TRACE_2 m.lua:5", 2), ("TRACE_3 m.lua:9", 4)],
               [("TRACE_7 m.lua:6", 8), ("TRACE_1 m.lua:10", 16)], {(3, 8, False), (4, 16, False)}),
    "pypy": ([("n n.py:5 [loop 1]", 1), ("n n.py:5 [loop 1, bridge 1]", 2)],
             [("n n.py:7 [loop 4]", 4)], {(3, 4, False)}),
    "php": ([("TRACE-1$o$7", 1), ("TRACE-2$/o/o.php$9", 2)],
            [("TRACE-5$o$8", 3), ("TRACE-6$/n/o.php$10", 4)], {(1, 3, False), (2, 4, False)}),
    "cpython": ([("py::P.p:/o/p.py", 1)], [("py::P.p:/n/p.py", 2)], {(1, 2, False)}),
    "ruby": ([("[JIT] q@/o/q.rb:3", 1)], [("[JIT] q@/n/q.rb:4", 2)], {(1, 2, False)}),
    "julia": ([("julia_r_120", 1)], [("julia_r_133", 2)], {(1, 2, False)}),
    "dotnet": ([("void [S] S::s()[QuickJitted]", 1)], [("void [S] S::s()[OptimizedTier1]", 2)],
               {(1, 2, False)}),
    "unknown-forms": ([("block_1", 1), ("t.src:3", 2)], [("block_2", 3), ("t.src:4", 4)],
                      {(1, 0, False), (2, 0, False), (0, 3, False), (0, 4, False)}),
}


def test_functions_are_matched():
    old, new = ([call for case in CASES.values() for call in case[side]] for side in (0, 1))
    rows = diff("--jit-only", "--sort=calls", costs("old", old), costs("new", new))["functions"]
    for label, (old, new, expected) in CASES.items():
        names = {name for name, _ in old + new}
        assert {(row["old"], row["new"], row["merged"]) for row in rows
                if names & {*row["old_names"], *row["new_names"]}} == expected, label
    text = jitreg("diff", "--jit-only", "--sort=calls", "old", "new").stdout
    assert "  JS:a /n/a.js:9:5\n" in text and "  JS: /n/i.js  (merged)\n" in text
    assert "2 such rows" in text
    narrow = jitreg("diff", "old", "new", env={"COLUMNS": 80}).stdout
    assert max(map(len, narrow.splitlines())) <= 80 and "(merged)" in narrow
    for row in diff("--jit-only", "--exact-names", "old", "new")["functions"]:
        assert row["old_names"] + row["new_names"] == [row["name"]]


def test_a_total_counts_nested_tiers_once_and_unnamed_code_is_merged():
    old = costs("old", [("-", 1), ("-", 1), ("JS:~f /o/a.js:1:1", 0), (">JS:*f /o/a.js:1:1", 50)])
    new = costs("new", [("other", 1), ("-", 3)])
    rows = {row["name"]: row for row in diff("--sort=total", old, new)["functions"]}
    exact = {row["name"]: row
             for row in diff("--sort=total", "--exact-names", old, new)["functions"]}
    assert rows["JS:f /o/a.js:1:1"]["old"] == exact["JS:~f /o/a.js:1:1"]["old"]
    unnamed = rows["<unnamed generated code> [jit]"]
    assert (unnamed["old_calls"], unnamed["new_calls"], unnamed["merged"]) == (2, 3, True)


@pytest.mark.parametrize("seed", range(2))
def test_no_name_is_lost_or_counted_twice(seed):
    """The names are random pieces of the forms that are taken apart."""
    pieces = ("JS:|JS:*|Function:~|TRACE_|TRACE-|JIT$/|py::|[JIT] |julia_| [loop |]|$|/0x0|.0x0|(|"
              ".| |/|:|@|1|99999999999999999999|a| [tier 4]").split("|")
    choice = random.Random(seed)

    def calls() -> Calls:
        return [("".join(choice.choices(pieces, k=choice.randint(1, 7))), choice.randint(1, 9))
                for _ in range(1500)]
    old, new = calls(), calls()
    result = diff("--jit-only", "--sort=calls", costs("old", old), costs("new", new))
    assert (result["old"], result["new"]) == tuple(sum(n for _, n in side) for side in (old, new))
    assert sum(row["change"] for row in result["functions"]) == result["change"]
    assert diff("old", "old")["functions"] == []
