# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=bbv, with exp-bbv and the full trace as witnesses."""

import collections
import os
import re
import signal
from pathlib import Path

import pytest

from harness import BUILD, ends_with_a_blocked_thread, guest, jitreg, run, valgrind
from tracing import amd64_only, record


def read_vectors(path):
    """Checks the file against SimPoint's rules, and gives each interval as {id: count}."""
    text = Path(path).read_text()
    assert text.endswith("\n")
    vectors = []
    for line in text.split("\n"):
        if line.startswith("T"):
            assert re.fullmatch(r"T(:[1-9]\d*:[1-9]\d* )+", line) and len(line) < 1 << 20
            pairs = re.findall(r":(\d+):(\d+)", line)
            vectors.append({int(block): int(count) for block, count in pairs})
            assert len(vectors[-1]) == len(pairs)
        else:
            assert line[:1] in ("", "#")
    total = sum(sum(vector.values()) for vector in vectors)
    assert f"#   Total instructions: {total}\n" in text
    return vectors


def read_map(path="pc"):
    rows = [line.split(":", 3) for line in Path(path).read_text().splitlines()]
    assert [row[:2] for row in rows] == [["F", str(id)] for id in range(1, len(rows) + 1)]
    return {int(id): (address, name) for _, id, address, name in rows}


def by_name(path="bb", map_path="pc"):
    names = read_map(map_path)
    counts = collections.Counter()
    for vector in read_vectors(path):
        for block, count in vector.items():
            counts[names[block][1]] += count
    return counts


def vectors(program, *arguments, options=(), **keywords):
    program = guest(program, "-O2") if isinstance(program, str) else program
    return valgrind("--mode=bbv", "--bb-out-file=bb", "--pc-out-file=pc", "--jitreg-out-file=notes",
                    *options, program, *arguments, tool="jitreg", **keywords)


@amd64_only
@pytest.mark.parametrize("name", ["million", "rep_prefix", "complex_rep", "fldcw_check", "ll",
                                  "clone_test"])
def test_totals_equal_exp_bbvs_on_its_own_programs(name):
    tests = BUILD / "valgrind/exp-bbv/tests"
    run("gcc", "-nostdlib", "-static", "-no-pie", f"-I{tests}", f"-Wa,-I{tests}",
        tests / f"amd64-linux/{name}.S", "-o", "program")
    witness = valgrind("--bb-out-file=witness", "./program", tool="exp-bbv", status=None)
    ours = vectors(Path("program").resolve(), status=None)
    # In clone_test the thread that ends last gives the status.
    assert ours.returncode in ((0, 5) if name == "clone_test" else (witness.returncode,))

    def totals(pattern):
        return [re.search(r"Total instructions: (\d+)", path.read_text())[1]
                for path in sorted(Path().glob(pattern))]

    assert totals("bb*") == totals("witness*") != []
    read_vectors("bb")


@pytest.mark.parametrize("size", [7, 1000, 100000])
def test_intervals_are_exact_and_the_last_is_kept(size):
    vectors("tool/modes.c", "split", 1000, 20, options=[f"--interval-size={size}"])
    sums = [sum(vector.values()) for vector in read_vectors("bb")]
    assert set(sums[:-1]) == {size} and 0 < sums[-1] <= size
    trace = record("tool/modes.c", "split", 1000, 20)
    rows = trace.functions
    counts = by_name()
    assert [counts[name] for name in ("three", "one")] == [rows["three"]["self"],
                                                           rows["one"]["self"]]
    assert sum(sums) == sum(row["self"] for row in trace.report["functions"])


@amd64_only
def test_repeated_instruction_counts_once():
    vectors("tool/calls.c", "repeats")
    assert by_name()["repeats"] == 9


@pytest.mark.parametrize("option, wanted", [("--collect-atstart=no", {"region", "one"}),
                                            ("--toggle-collect=three", {"three"})])
def test_region_of_interest(option, wanted):
    vectors("tool/modes.c", "region", options=[option])
    assert set(by_name()) == {name for _, name in read_map().values()} == wanted


@ends_with_a_blocked_thread
def test_each_thread_has_a_file_and_ids_repeat():
    runs = []
    for _ in range(2):
        vectors("tool/modes.c", "threads_in_turn", 3, options=["--toggle-collect=brief"])
        assert sorted(path.name for path in Path().glob("bb*")) == ["bb.3", "bb.4", "bb.5"]
        runs.append([read_map()] + [read_vectors(f"bb.{thread}") for thread in (3, 4, 5)])
    assert runs[0] == runs[1]
    first, second, third = (by_name(f"bb.{thread}")["one"] for thread in (3, 4, 5))
    assert third - second == second - first > 1000


def test_new_code_at_an_old_address_gets_new_ids():
    vectors("tool/modes.c", "generated")
    old, new = ({address for address, name in read_map().values() if name == wanted}
                for wanted in ("old", "new"))
    assert old == new and by_name()["old"] == by_name()["new"] == 5  # the stub's instructions


def test_snapshot_prints_and_records_the_counts():
    stderr = vectors("tool/modes.c", "snapshots", options=["-q"]).stderr
    printed = re.findall(r"Snapshot (\w+): (\d+) instr", stderr.replace(",", ""))
    assert printed == re.findall(r"# Snapshot (\w+): (\d+) instr", Path("bb").read_text())
    assert [label for label, _ in printed] == ["first", "second"]
    assert printed == [(event.name, str(event.time))
                       for event in record("tool/modes.c", "snapshots").events()
                       if event.kind == "mark"]
    assert "bbv" in jitreg("info", "notes").stdout


def test_fork_exec_and_crash():
    vectors("tool/endings.c", "forks")
    pid, = [name[3:] for name in os.listdir() if name.startswith("bb.")]
    parent, child = by_name(), by_name(f"bb.{pid}", f"pc.{pid}")
    # All steps are alike.
    step = record("tool/endings.c", "next_program").functions["next_program"]["self"]
    assert [[counts[name] for name in ("before", "in_parent", "in_child")]
            for counts in (parent, child)] == [[step, step, 0], [0, 0, step]]
    vectors("tool/endings.c", "execs", options=["--trace-children=yes"])
    assert by_name()["before"] == by_name()["after_failure"] == step
    assert by_name("bb.2")["next_program"] == step
    vectors("tool/endings.c", "crashes", status=-signal.SIGSEGV)
    assert by_name()["before"] == step
