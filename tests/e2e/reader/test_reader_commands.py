# SPDX-License-Identifier: GPL-2.0-or-later
"""What each command of the reader says about a real trace."""

import collections
import csv
import io
import re

import pytest

from harness import BIN, jitreg, run
from subject import dump, report, rows, subject


def calls(*arguments):
    return {name: row["calls"] for name, row in rows(*arguments).items()}


def outline(*arguments):
    """The replay without its figures."""
    lines = jitreg("replay", *arguments).stdout.splitlines()[1:]
    return [line.partition("| ")[2] for line in lines]


def stacks(*arguments):
    """Each stack of a backtrace as its heading and its names up to main or nap."""
    found = []
    for text in jitreg("backtrace", *arguments).stdout.split("\n\n"):
        heading, *frames = text.splitlines()
        names = " ".join(re.sub(r" +#\d+ +|  \[.*\]", "", frame) for frame in frames)
        heading = re.sub(r", [\d,]+ instr", "", heading)
        found.append((heading, re.sub(r"(main|nap) .*", r"\1", names)))
    return found


def test_info():
    subject()
    fields, threads = jitreg("info").stdout.split("\n\n")
    info = dict(re.findall(r"(.*?): +(.*)", fields))
    assert info["Command"].endswith("reader_subject stub 3")
    assert info["Clock"] == "instr (guest instructions)"
    assert info["Complete"] == "yes; the program exited with status 0"
    assert info["Calls"] == f"{sum(row['calls'] for row in report()['functions']):,} (2 JIT)"
    assert (info["Marks"], info["JIT sources"], info["Threads"]) == ("1", "requests 1", "2")
    assert re.fullmatch(r" +2 .* sleeper", threads.splitlines()[-1])


def test_report_counts_calls_and_recursion_once():
    subject(n=15)
    found = rows()
    assert [found[name]["calls"] for name in ("main", "fib", "leaf", "stub")] == [1, 1973, 3, 2]
    assert found["fib"]["self"] == found["fib"]["total"] == found["fib"]["longest"]
    assert found["fib"]["total"] < found["main"]["total"]
    stub = found["stub"]
    assert (stub["jit"], stub["object"], stub["self"]) == (True, "[jit]", 2 * 5)
    assert stub["total"] == stub["self"] + 2 * found["leaf"]["mean"]
    assert found["fib"]["file"].endswith("reader_subject.c") and not found["fib"]["jit"]


def test_report_equals_what_the_dump_adds_up_to():
    subject(clock="time")
    expected = collections.defaultdict(collections.Counter)
    open_frames, waiting, now = collections.defaultdict(list), set(), 0
    for time, thread, kind, depth, name in dump():
        assert time >= now
        for owner, names in open_frames.items():
            for each in set(names):
                expected[each]["waited" if owner in waiting else "total"] += time - now
            if names and owner not in waiting:
                expected[names[-1]]["self"] += time - now
        now = time
        if kind == "enter":
            assert depth == len(open_frames[thread])
            open_frames[thread].append(name)
        elif kind == "exit":
            assert (open_frames[thread].pop(), len(open_frames[thread])) == (name, depth)
        elif kind in ("wait", "wake"):
            waiting ^= {thread}
    functions = report()["functions"]
    assert {row["name"] for row in functions} == set(expected)
    for name, figures in expected.items():
        namesakes = [row for row in functions if row["name"] == name]
        assert sum(row["self"] for row in namesakes) == figures["self"], name
        # The dump does not tell namesakes apart, and one may run inside another.
        for key in ("total", "waited"):
            parts = [row[key] for row in namesakes]
            assert max(parts) <= figures[key] <= sum(parts), (name, key)
    assert expected["usleep"]["waited"] > 0 and not any(open_frames.values())


@pytest.mark.parametrize("key", ["self", "total", "calls", "waited", "shortest", "mean", "longest"])
def test_report_sorts(key):
    subject(clock="time")
    figures = [row[key] or 0 for row in report("--sort", key)["functions"]]
    assert figures == sorted(figures, reverse=True) and figures[0] > figures[-1]


def test_report_as_text():
    subject()
    text = jitreg("report", "-F", "outer", "-s", "calls").stdout
    summary, _, titles, units, *lines = text.splitlines()
    assert [titles[:unit.end()].split()[-1] for unit in re.finditer("instr", units)] == [
        "Self", "Total", "Shortest", "Mean", "Longest"]
    assert re.fullmatch(r"\d+ instr, 6 calls, 3 functions; [\d.]+% in JIT code", summary)
    assert titles.split() == "Self Share Total Calls Shortest Mean Longest Function".split()
    assert [line[titles.index("Function"):] for line in lines] == [
        "leaf  [reader_subject]", "stub  [jit]", "outer  [reader_subject]"]
    assert jitreg("report", "-F", "outer", "-n", 1).stdout.endswith("\n... and 2 more\n")
    assert jitreg("tree", "-F", "outer", "-n", 1).stdout.endswith("\n... and 3 more\n")
    assert "% in JIT" not in jitreg("report", "--jit-only").stdout


@pytest.mark.parametrize("group", ["object", "thread", "line"])
def test_groups_share_out_the_same_whole(group):
    subject()
    assert sum(row["self"] for row in report(f"--by={group}")[f"{group}s"]) == report()["total"]


def test_replay():
    subject()
    assert outline("-F", "outer") == [
        "outer {", "  leaf", r"  /* mark: half\x09way */",
        *["  stub {", "    leaf", "  } stub"] * 2, "} outer"]
    total = rows()["outer"]["total"]
    assert jitreg("replay", "-F", "outer").stdout.endswith(f" {total} instr    1 | }} outer\n")


def test_replay_shows_waits():
    subject(clock="time")
    assert "/* waited in clock_nanosleep */" in map(str.strip, outline("--tid=2"))


def test_backtrace_of_a_function():
    subject()
    assert stacks("--function=leaf") == [("2 calls", "leaf stub outer main"),
                                         ("1 call", "leaf outer main")]
    assert stacks("--function=fib") == [("2 calls", "fib  (2 deep) main"),
                                        ("2 calls", "fib  (3 deep) main"), ("1 call", "fib main")]


def test_backtrace_of_a_moment():
    subject(clock="time")
    wait, wake = (event[0] for event in dump("--tid=2") if event[2] in ("wait", "wake")
                  and event[4] == "clock_nanosleep")
    first, second = stacks(f"--at={(wait + wake) // 2}ns")
    assert first[0].startswith("thread 1") and first[1].endswith("main")
    assert second[0] == "thread 2 (sleeper), waiting (clock_nanosleep)"
    assert second[1].endswith("usleep nap")


def test_a_mark_during_a_wait_keeps_its_place_under_a_minimum_duration():
    """As when vgdb asks a blocked program for a snapshot."""
    path = subject()
    switch, enter, pause, step = b"\x70\0\1\1", b"\x30\1\1", b"\x80\1\1\0", b"\x20\x09"
    unsealed_chunk = b"CHNK" + bytes(20) + switch + enter + pause + step + b"\x10\x21\2\1m" + step
    path.write_bytes(path.read_bytes()[:32] + unsealed_chunk + switch + b"\x40\1")
    assert dump("-t", 5) == dump("-t", 50) == dump()
    assert [event[2] for event in dump()] == ["enter", "wait", "mark", "wake", "exit"]


def test_filters():
    subject()
    assert calls("-F", "out*", "-F", "fib") == {"outer": 1, "leaf": 3, "stub": 2, "fib": 5}
    assert calls("-F", "outer", "-N", "stub") == {"outer": 1, "leaf": 1}
    assert calls("-F", "fib", "-D", 2) == {"fib": 3}
    assert calls("-F", "fib", "-t", rows()["fib"]["longest"]) == {"fib": 1}
    assert calls("--jit-only") == {"stub": 2}
    assert rows("--jit-only")["stub"]["self"] == rows()["stub"]["total"]
    assert "nap" in calls("--tid=sleep*") and "main" not in calls("--tid=2")


def test_a_time_range_knows_its_callers():
    subject()
    start, end = [event[0] for event in dump() if event[4] == "stub" and event[2] != "code-add"][:2]
    found = rows("-r", f"{start:,} instr~{end}")
    assert [found[name]["calls"] for name in ("main", "outer", "stub", "leaf")] == [0, 0, 1, 1]
    assert found["main"]["total"] == found["stub"]["total"] == end - start


def test_tree():
    subject()
    titles, _, *lines = jitreg("tree", "-F", "outer").stdout.splitlines()
    assert [line[titles.index("Function") - 3:].partition("  [")[0] for line in lines] == [
        "1  outer", "2    stub", "2      leaf", "1    leaf"]


def test_the_tree_of_callers_splits_self_among_them():
    subject()
    titles, _, *lines = jitreg("tree", "--callers", "-F", "outer").stdout.splitlines()
    found = [(line[titles.index("Function"):].partition("  [")[0], int(line.split()[0]))
             for line in lines]
    each, start = rows()["leaf"]["mean"], [name for name, _ in found].index("leaf")
    assert found[start:start + 4] == [("leaf", 3 * each), ("  stub", 2 * each),
                                      ("    outer", 2 * each), ("  outer", each)]


def test_diff_and_several_traces():
    old, new = subject(path="old"), subject(n=15, path="new")
    assert calls(old, new)["fib"] == 5 + 1973
    assert re.search(r"\+1,968  fib\n", jitreg("diff", old, new).stdout)
    jitreg("diff", old, new, "-F", "fib", "--fail-above=50", status=3)
    jitreg("diff", old, new, "-F", "outer", "--fail-above=0")
    assert "does not measure" in jitreg("report", old, subject(clock="time"), status=1).stderr


def test_diff_gates_on_the_exact_threshold():
    old, new = subject(n=8, path="old"), subject(n=9, path="new")
    growth = 100 * (report("-F", "fib", new)["total"] / report("-F", "fib", old)["total"] - 1)
    jitreg("diff", old, new, "-F", "fib", f"--fail-above={growth + 0.001:.4f}")
    jitreg("diff", old, new, "-F", "fib", f"--fail-above={growth - 0.001:.4f}%", status=3)
    jitreg("diff", new, old, "-F", "fib", "--fail-above=0")
    gate = "diff", old, new, "--fail-above=99"
    assert "nothing to judge" in jitreg(*gate, "-F", "absent", status=1).stderr
    new.write_bytes(new.read_bytes()[:-100])
    assert "not complete" in jitreg(*gate, status=1).stderr


def test_record():
    jitreg("record", "--clock=instr", "-o", "made", "--", "sh", "-c", "exit 7", status=7)
    assert "exited with status 7" in jitreg("info", "made").stdout


def test_names_stay_text():
    subject(name='=a,"é"\\\t\n\033[2J')
    escaped = '=a,"é"\\\\x09\\x0a\\x1b[2J'
    assert calls("--jit-only") == {escaped: 2}
    assert {event[4] for event in dump("--jit-only") if event[2] == "enter"} == {escaped}
    table = list(csv.DictReader(io.StringIO(jitreg("report", "--jit-only", "--format=csv").stdout)))
    assert [(row["name"], row["calls"]) for row in table] == [("'" + escaped, "2")]
    assert not re.search("[\t\033]", jitreg("info").stdout)
    for command in (["report", "-F", "outer"], ["replay"], ["tree", "-F", "outer"],
                    ["backtrace", "-F", "leaf"]):
        text = jitreg(*command).stdout
        assert escaped in text and not re.search("[\t\033]", text)


def test_a_pattern_that_matches_nothing_is_reported():
    subject()
    assert "no function matches 'oute'; '*oute*' would" in jitreg("report", "-F", "oute").stderr
    assert "no thread matches '9'" in jitreg("dump", "--tid=9").stderr


@pytest.mark.parametrize("arguments, message", [
    ("reprot", "did you mean `jitreg report`"),
    ("jitreg.out.1", "a command comes first"),
    ("report --formta=csv", "did you mean --format"),
    ("report --format=xml", "takes text|csv|json"),
    ("report -n", "--limit needs a value"),
    ("report -D 0", "whole number from 1"),
    ("report -D 2ms", "whole number from 1"),
    ("replay -t 1,5", "takes a time"),
    ("replay -t 5ms", "counts instructions"),
    ("replay -r 9~1", "before it starts"),
    ("dump --sort=self", "does not take --sort"),
    ("backtrace", "needs --function=GLOB or --at=TIME"),
    ("report -o jitreg.out.1", "would overwrite it"),
])
def test_misuse(arguments, message):
    subject()
    result = jitreg(*arguments.split(), status=2)
    assert message in result.stderr and not result.stdout


def test_a_closed_pipe_ends_quietly_and_a_full_disk_does_not():
    subject(n=20)
    result = run("sh", "-c", '"$0" dump | head -n 1', BIN / "jitreg")
    assert (result.stdout.count("\n"), result.stderr) == (1, "")
    assert "No space left" in jitreg("dump", "-o", "/dev/full", status=1).stderr
