# SPDX-License-Identifier: GPL-2.0-or-later
"""What `jitreg browse` shows, against the other commands and against sums of `jitreg dump`."""

import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from annotated import annotate, kernel
from harness import MACHINE, ROOT, jitreg, need_program, not_emulated
from subject import dump, report, rows, subject
from terminals import (DOWN, END, ENTER, ERASE, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, UP, Terminal,
                       browse)

MODES = {"trace": [], "ring": ["--mode=ring", "--ring-size=64K"], "profile": ["--mode=profile"],
         "sample": ["--mode=sample", "--sample-interval=1000"], "code": ["--mode=code"]}
TALL = (160, 300)
amd64_only = pytest.mark.skipif(MACHINE != "x86_64", reason="the guest writes amd64 code")


def table(terminal: Terminal) -> list[dict]:
    """The rows, by the columns' titles. A heading has only its `name`."""
    titles, *lines = terminal.lines[1:-2]
    columns = [(title[1].lower(), title.end())
               for title in re.finditer(r"(Self|Share|Total|Waited|Calls)( instr)?", titles)]
    found = []
    for line in filter(None, lines):
        label = line[columns[-1][1] + 2:]
        row = {"label": label, "name": label.lstrip("+- ").split("  ")[0]}
        for title, end in columns:
            if line[end - 1] != " " and title != "share":
                row[title] = int(line[:end].split()[-1].replace(",", ""))
        found.append(row)
    return found


def names(terminal: Terminal) -> list[str]:
    return [row["name"] for row in table(terminal)]


def assert_equals_report(terminal: Terminal, *arguments: object) -> None:
    wanted, shown = report(*arguments)["functions"], table(terminal)
    keys = [key for key in ("name", "self", "total", "calls") if wanted[0][key] is not None]
    keys += ["waited"] * any(row["waited"] for row in wanted)
    assert terminal.lines[-1].endswith(f"/{len(wanted):,}") and len(shown) >= min(len(wanted), 200)
    assert ([[row[key] for key in keys] for row in shown]
            == [[row[key] for key in keys] for row in wanted[:len(shown)]])
    assert not ({"total", "calls"} - set(keys)) & set(shown[0])


def neighbours(terminal: Terminal, *keys: str) -> tuple[dict, dict]:
    sides: list[dict] = []
    for row in table(terminal)[1:]:
        if keys[0] in row:
            sides[-1][row["name"]] = tuple(row[key] for key in keys)
        else:
            sides.append({})
    return sides[0], sides[1]


@pytest.mark.parametrize("mode", MODES)
def test_the_functions_are_those_of_report(mode):
    subject(*MODES[mode], n=22 if mode in ("ring", "sample") else 3)
    with browse(size=TALL) as terminal:
        assert_equals_report(terminal)


@pytest.mark.parametrize("options", ["-F outer -N leaf", "-D 7 -t 100 -s total", "--jit-only",
                                     "--tid=sleeper -s name", "jitreg.out.1 jitreg.out.1"])
def test_filters_and_several_traces(options):
    subject()
    with browse(*options.split(), size=TALL) as terminal:
        assert_equals_report(terminal, *options.split())


def test_sorting_and_moving():
    subject()
    with browse(size=TALL) as terminal:
        for key in "total", "calls", "waited", "name", "self":
            assert f"Functions by {key}" in terminal.press("s")
            assert_equals_report(terminal, f"--sort={key}")
        wanted = [row["name"] for row in report()["functions"]]
        terminal.resize(160, 14)
        for keys, row in [(UP, 0), (DOWN + "jj", 3), ("k", 2), (PAGE_DOWN + " ", 22), (PAGE_UP, 12),
                          (END + DOWN, -1), (HOME, 0)]:
            terminal.press(keys)
            assert f"  {wanted[row]}  " in terminal.chosen + "  "


def sum_edges() -> dict[tuple[str, str], tuple[int, int, int]]:
    """Calls, self and total of each caller and callee below `main`, which never waits there."""
    calls, own, total, stack = Counter(), Counter(), Counter(), []
    for time, thread, kind, _, name in dump("-F", "main"):
        if kind == "enter":
            stack.append([(stack[-1][0][1] if stack else "", name), time, 0])
        elif kind == "exit":
            edge, start, inner = stack.pop()
            calls[edge] += 1
            own[edge] += time - start - inner
            total[edge] += (time - start) * all(edge != frame[0] for frame in stack)
            if stack:
                stack[-1][2] += time - start
    return {edge: (calls[edge], own[edge], total[edge]) for edge in calls}


@pytest.mark.parametrize("mode", ["trace", "profile", "code"])
def test_callers_and_callees(mode):
    subject()
    edges = sum_edges()
    subject(*MODES[mode])
    keys = ["calls"] if mode == "code" else ["calls", "self", "total"]
    with browse(size=(120, 20)) as terminal:
        for name in "fib", "leaf", "outer":
            terminal.press(f"f/{name}{ENTER}{ENTER}")
            assert table(terminal)[0]["calls"] == rows()[name]["calls"]
            assert neighbours(terminal, *keys) == tuple(
                {edge[1 - side]: sums[:len(keys)] for edge, sums in edges.items()
                 if edge[side] == name} for side in (1, 0))
        terminal.press(f"/stub{ENTER}{ENTER}")
        assert names(terminal) == ["stub", "Called by", "outer", "Calls", "leaf"]
        terminal.press(DOWN + DOWN + UP)
        assert "outer" in terminal.chosen
        terminal.escape()
        assert names(terminal)[0] == "outer" and "stub" in terminal.chosen


def test_the_tree_is_that_of_the_tree_command():
    subject()
    printed = [re.match(r" *([\d,]+) +\S+ +([\d,]+) +([\d,]+)  ( *)(\S+)", line).groups()
               for line in jitreg("tree", "-F", "outer").stdout.splitlines()[2:]]
    with browse(size=(120, 20)) as terminal:
        terminal.press(f"/outer{ENTER}g")
        assert [row["label"].split("  [")[0] for row in table(terminal)] == [
            "- outer", " + stub", "   leaf"]
        terminal.press(DOWN + RIGHT)
        assert printed == [(*(f"{row[key]:,}" for key in ("total", "self", "calls")),
                            "  " * (row["label"].index(row["name"]) - 2), row["name"])
                           for row in table(terminal)]
        terminal.press(RIGHT + LEFT + LEFT)
        assert "+ stub" in terminal.chosen
        terminal.press(HOME + ENTER)
        assert names(terminal) == ["outer"]
        assert "Functions by self" in terminal.press(LEFT)


def test_searching_a_tree_opens_it_and_goes_round():
    subject()
    with browse(size=(120, 20)) as terminal:
        assert "leaf" not in terminal.press("t")
        seen = []
        for keys in f"/l?af{ENTER}", "n", "n", "N", "N":
            terminal.press(keys)
            seen.append(terminal.chosen.split()[-3:-1])
        assert seen == [[calls, "leaf"] for calls in "21212"]
        assert "Nothing here matches 'LEAF'" in terminal.press(f"/LEAF{ENTER}")


def test_a_deep_hot_path_stays_in_sight():
    subject(*MODES["sample"], n=22)
    with browse("-F", "main", size=(60, 40)) as terminal:
        terminal.press("te")
        assert int(terminal.lines[-1].split()[-1].split("/")[0]) > 15
        assert re.search(r"%  {1,14}[-+] fib", terminal.chosen)
        assert "- [0] main" in terminal.text


def test_searching_narrows_the_functions():
    subject()
    with browse(size=(120, 20)) as terminal:
        terminal.press("/pthread_*te")
        assert names(terminal) and all(re.search("pthread_.*te", name) for name in names(terminal))
        assert "No function matches" in terminal.press("qé")
        assert terminal.press(ERASE * 2).endswith("/pthread_*te_")
        terminal.escape()
        assert names(terminal) == list(rows())[:16]
        terminal.press(f"/[jit]{ENTER}")
        assert names(terminal) == ["stub"]
        terminal.escape()
        assert len(names(terminal)) == 16


def test_threads():
    subject()
    threads = report("--by=thread")["threads"]
    with browse(size=TALL) as terminal:
        terminal.press("T")
        assert [(row["name"], row["total"], row["calls"]) for row in table(terminal)[1:]] == [
            (row["name"], row["total"], row["calls"]) for row in threads]
        assert "thread 2 (sleeper)" in terminal.press(END + ENTER).splitlines()[0]
        assert_equals_report(terminal, "--tid=2")
        assert "Nothing here matches" in terminal.press(f"t/fib{ENTER}")
        terminal.press("T" + HOME + ENTER)
        assert_equals_report(terminal)


@amd64_only
def test_the_listing_is_that_of_annotate_at_each_width():
    kernel()
    with browse(size=(100, 120)) as terminal:
        terminal.press(f"/kernel{ENTER}a")
        for width, keys, options in (110, "", []), (76, "", []), (77, "z", ["--no-fold"]):
            terminal.resize(width, 120)
            terminal.until("Source and disassembly")
            terminal.press(keys)
            wanted = annotate("-F", "kernel", *options, env={"COLUMNS": width})
            assert "\n".join(terminal.lines[1:-1]).rstrip() == wanted.rstrip()
        terminal.press(f"/imul{ENTER}")
        assert "imul" in terminal.chosen


def test_a_long_name_is_shortened_in_rows_and_whole_in_the_details():
    name = "void engine::internal::Heap<std::vector<int, std::allocator<int> > >::Sweep(char*)"
    subject(name=name)
    with browse(size=(80, 10)) as terminal:
        terminal.press(f"/allocator{ENTER}")
        assert "::Sweep" in terminal.chosen and "allocator" not in terminal.chosen
        terminal.resize(100, 10)
        terminal.until(f"{name}  [jit]")
        assert f"Name    {name}" in terminal.press("i")


def test_a_key_that_the_file_cannot_serve_says_why():
    subject()
    with browse() as terminal:
        assert "record with --mode=code" in terminal.press("a")
        assert "? lists the keys" in terminal.press("x")
        assert "most expensive path" in terminal.press("?")
    subject(*MODES["code"])
    with browse() as terminal:
        assert "keeps no call stacks" in terminal.press("t")
        assert "--tid" in terminal.press("T")


def test_warnings_are_shown_in_the_browser():
    trace = subject()
    os.truncate(trace, trace.stat().st_size - 100)
    warning = jitreg("report").stderr.removeprefix("jitreg: ").strip()
    with browse(size=(300, 10)) as terminal:
        assert "incomplete" in terminal.lines[0] and warning in terminal.lines[-1]
        assert warning not in terminal.press("j")
        assert terminal.press("m").splitlines()[1] == warning


def test_with_nothing_to_show_every_key_is_harmless():
    subject()
    with browse("-F", "absent") as terminal:
        assert "Nothing was recorded" in terminal.text and "absent" in terminal.lines[-1]
        terminal.type("".join(f"{view}{ENTER}jkcgiesn/x{ENTER}nN{RIGHT}{END}" for view in "ftT"))
        terminal.type("q")
        assert terminal.status() == 0


def test_a_trace_from_a_pipe():
    with subprocess.Popen(["gzip", "-c", subject()], stdout=subprocess.PIPE) as source:
        with browse("-", stdin=source.stdout) as terminal:
            terminal.press(f"/fib{ENTER}")
            assert names(terminal) == ["fib"]


@pytest.mark.full
@not_emulated(reason="there is no Node there")
def test_from_a_function_of_node_to_its_line():
    shutil.copy(ROOT / "docs/examples/orders.js", ".")
    jitreg("record", "--mode=code", "--", need_program("node"), "orders.js", timeout=600)
    with browse(size=(80, 24)) as terminal:
        terminal.press(f"/\\*byWorth{ENTER}")
        assert "Builtins_" in terminal.press(ENTER)
        place = re.search(r"%  orders.js:(\d+)  (.{30})", terminal.press("a"))
        assert place[2] in Path("orders.js").read_text().splitlines()[int(place[1]) - 1]
