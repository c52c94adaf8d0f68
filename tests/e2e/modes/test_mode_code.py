# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=code, against counts that were worked out by hand and against Callgrind's."""

import collections
import json
import re
import signal
from pathlib import Path

import pytest

from code_files import BRANCH, REPEATS, Body, read_bodies
from harness import GUESTS, guest, jitreg, need_program, valgrind
from tracing import REPEATABLE, SQL, Trace, amd64_only, children, record

full = pytest.mark.full
in_place_and_copied = pytest.mark.parametrize("name", ["kernel", "copy"])


def count(*arguments: object, options: tuple[str, ...] = (), status: int = 0) -> Trace:
    """Reading the C library's inlined calls would be half of each run."""
    return record("tool/counted.c", *arguments, status=status, options=[
        "--mode=code", "--sanity-level=2", "--read-inline-info=no", *options])


def body(name: str, path: str = "trace") -> Body:
    only, = read_bodies(path, name)
    return only


def expected(rounds: int, calls: int = 1, faults: int = 0) -> list[int]:
    """The counts of the guest's kernel."""
    return [calls, rounds, rounds, rounds // 4, rounds, rounds, rounds - faults, rounds - faults,
            rounds, rounds, calls]


def assert_described(code: Body, line: int) -> None:
    outer, inner = ("outer", "o.src", line), ("inner", "i.src", line)
    assert [(one.file, one.line, one.inlined) for one in code.instructions] == (
        [("k.src", line, [])] * 3 + [("k.src", line, [outer])] * 5
        + [("k.src", line + 1, [inner, outer])] * 3)


def calls_from(name: str) -> list[dict[str, int]]:
    return [dict(one.calls) for one in body(name).instructions if one.calls]


@in_place_and_copied
def test_side_exits_and_faults(name: str) -> None:
    trace = count("faults", name)
    code = body(name)
    assert code.counts == expected(1000, faults=10)
    assert [one.taken for one in code.instructions if one.flags & BRANCH] == [750, 999]
    row = trace.functions[name]
    assert (row["self"], row["calls"], row["total"]) == (sum(code.counts), 1, None)
    assert trace.calls("skip_the_rest") == 10 and trace.report["complete"]


@pytest.mark.parametrize("name", [pytest.param("kernel", marks=full), "copy"])
def test_fatal_fault(name: str) -> None:
    assert count("crashes", name, status=-signal.SIGSEGV).report["complete"]
    last_call = [1] * 6 + [0] * 5
    assert body(name).counts == [a + b for a, b in zip(expected(1000), last_call)]


@amd64_only
def test_division_by_zero_repeated_instruction_and_changing_stub() -> None:
    trace = count("amd64")
    assert (trace.calls("first"), trace.calls("second")) == (20, 10)
    assert {"<linker stub>": 30} in calls_from("amd64")
    assert [one.count for code in read_bodies(name="<linker stub>") for one in code.instructions
            if one.calls == {"first": 20, "second": 10}] == [30]
    assert body("divide").counts == [30, 30, 30, 20, 20, 30]
    assert body("fill").counts == [30, 30, 30]
    assert body("fill").instructions[1].flags == REPEATS


def test_patched_instruction_has_two_versions_however_often_it_changes() -> None:
    count("patches", 20)
    code = body("copy")
    old, new = code.instructions[3:5]
    assert old.address == new.address and old.code != new.code
    assert (old.count, new.count) == (1000, 100)
    assert code.counts[:3] + code.counts[5:] == expected(4400, 20)[:3] + expected(4400, 20)[4:]


@pytest.mark.parametrize("how", ["unregistered", "overwritten"])
def test_replaced_and_moved_code_keeps_its_bytes_and_lines(how: str) -> None:
    count("replaces", how)
    first, second, moved = read_bodies(name="copy")
    assert [one.counts for one in (first, second, moved)] == [*map(expected, (400, 40, 4))]
    assert first.start == second.start == moved.start - 256
    assert first.code == moved.code != second.code
    for code, line in (first, 10), (second, 20), (moved, 20):
        assert b"".join(one.code for one in code.instructions) == code.code
        assert_described(code, line)


def test_code_that_comes_back_is_no_new_version_unless_its_lines_are_new() -> None:
    count("comes_back")
    bodies = read_bodies(name="copy")
    assert [one.counts for one in bodies] == [
        expected(199 * 40, 199), expected(199 * 4, 199), expected(40), expected(4)]
    for code, line in zip(bodies, (10, 10, 20, 20)):
        assert code.calls == code.counts[0]
        assert_described(code, line)


@pytest.mark.parametrize("how", ["request", "map", pytest.param("gone", marks=full)])
def test_late_name(how: str) -> None:
    trace = count("named_late", how, options=("--jit-symbols=late.map",))
    code = body("copy")
    assert code.counts == expected(1000, 2) and code.calls == trace.calls("copy") == 2
    assert calls_from("run") == [{"copy": 2}]
    if how == "request":
        assert_described(code, 10)
    if how == "map":
        assert body("copy", "trace.1").counts == code.counts


@full
def test_name_of_other_code_does_not_reach_what_ran_before() -> None:
    count("named_late", "other")
    unnamed, = [one for one in read_bodies() if one.object == "[jit]"]
    assert unnamed.name == hex(unnamed.start) and unnamed.counts == expected(1000, 2)


def test_unnamed_code_that_keeps_coming_back_stops_taking_room() -> None:
    count("comes_unnamed", 200)
    unnamed = [one for one in read_bodies() if one.name == hex(one.start)]
    assert len(unnamed) <= 20
    sums = collections.defaultdict(list)
    for one in unnamed:
        assert one.calls == one.counts[0]
        sums[b"".join(ran.code for ran in one.instructions)].append(one.counts)
    assert sorted([*map(sum, zip(*counts))] for counts in sums.values()) == [
        expected(200 * 4, 200), expected(200 * 40, 200)]
    assert body("copy").counts == expected(4)
    assert calls_from("run") == [{unnamed[0].name: 400, "copy": 1}]


@full
def test_unnamed_code_that_keeps_coming_back_keeps_its_emitters() -> None:
    count("comes_unnamed", 20, options=("--track-emitters=yes",))
    listing = json.loads(jitreg("annotate", "--format=json", "--function=0x*", "trace").stdout)
    ran = [one for version in listing["functions"] for one in version["instructions"]
           if one["count"]]
    assert max(one["count"] for one in ran) > 40
    assert all("comes_unnamed" in one["emitter"] for one in ran)


def test_calls_by_instruction() -> None:
    trace = count("calls")
    assert calls_from("stub") == [{"first": 90, "passes_on": 10}]
    assert calls_from("passes_on") == [{"second": 10}]
    for target in {"stub": 100}, {"getppid": 100}, {"getuid": 1}:
        assert target in calls_from("calls")
    assert [trace.calls(name) for name in ("first", "second", "getppid", "getuid")] == [
        90, 10, 100, 1]


def test_direct_call_follows_the_code_at_its_target() -> None:
    count("calls_anew")
    assert calls_from("caller") == [{"old": 2, "new": 3}]


@full
def test_libraries_at_one_address_stay_apart() -> None:
    Path("entry.c").write_text("volatile int v; void entry(void) { v = VALUE; }")
    libraries = [guest(Path("entry.c").resolve(), "-shared", "-fPIC", f"-DVALUE={value}")
                 for value in (1, 2)]
    count("loads", *libraries, libraries[0])
    first, second = read_bodies(name="entry")
    assert first.start == second.start
    assert [(Path(one.object), one.calls, set(one.counts)) for one in (first, second)] == [
        (libraries[0], 2, {2}), (libraries[1], 1, {1})]


def test_lines_and_inlined_calls_of_ordinary_code() -> None:
    record("tool/counted.c", "inlines", options=["--mode=code"])
    source = GUESTS / "tool/counted.c"
    lines = {match[1]: number for number, text in enumerate(source.read_text().split("\n"), 1)
             if (match := re.search(r"line of (\w+)", text))}
    deepest = max(body("inlines").instructions, key=lambda one: len(one.inlined))
    assert (deepest.file, deepest.line) == (str(source), lines["inner"])
    assert deepest.inlined == [("inner", str(source), lines["outer"]),
                               ("outer", str(source), lines["inlines"])]


def self_of(name: str, *arguments: object) -> int:
    report = json.loads(jitreg("report", "--format=json", "-F", name, *arguments).stdout)
    return sum(row["self"] for row in report["functions"])


def test_threads_count_apart() -> None:
    count("threads", 2, 400_000, options=("--fair-sched=yes",))
    assert body("kernel").counts == expected(1_200_000, 2)
    for thread, rounds in (2, 400_000), (3, 800_000):
        assert self_of("kernel", f"--tid={thread}", "trace") == sum(expected(rounds))


@full
def test_file_does_not_grow_with_the_run() -> None:
    sizes = []
    for threads in 300, 900:
        count("threads", threads, 4)
        assert body("kernel").counts == expected(2 * threads * (threads + 1), threads)
        sizes.append(Path("trace").stat().st_size)
    assert sizes[1] - sizes[0] < 600 * 20  # a thread's name and id


def test_collection_switches_and_snapshot() -> None:
    count("switches", options=("--collect-atstart=no",))
    assert body("kernel").counts == expected(4040, 2)
    assert body("kernel", "trace.1").counts == expected(40)


def test_toggle_collect() -> None:
    trace = count("switches", options=("--toggle-collect=work",))
    assert body("kernel").counts == expected(44, 2)
    assert {name: row["calls"] for name, row in trace.functions.items()} == {
        "work": 2, "run": 2, "kernel": 2}


def test_fork_and_merging() -> None:
    parent = record("tool/endings.c", "forks", options=["--mode=code", "--read-inline-info=no"])
    child, = children()
    names = {"before", "in_parent", "in_child"}
    assert names & set(parent.functions) == {"before", "in_parent"}
    assert names & set(child.functions) == {"in_child"}
    assert self_of("*", parent.path, child.path) == parent.report["total"] + child.report["total"]


@full
@pytest.mark.parametrize("follows", ["yes", "no"])
def test_exec_that_fails_and_then_succeeds(follows: str) -> None:
    options = [f"--trace-children={follows}"]
    whole = record("tool/endings.c", "execs", options=options).functions
    trace = record("tool/endings.c", "execs", options=["--mode=code", *options])
    assert trace.report["complete"] and ("next_program" in trace.functions) == (follows == "yes")
    for name in ["before", "after_failure"] + ["next_program"] * (follows == "yes"):
        assert trace.functions[name]["self"] == sum(body(name).counts) == whole[name]["self"]


def test_commands_work_or_say_why_not() -> None:
    count("loops", "copy")
    assert re.search("Mode: +code\n", jitreg("info", "trace").stdout)
    assert re.search(r"Self +Share +Calls +Function\n", jitreg("report", "trace").stdout)
    assert "0 functions changed" in jitreg("diff", "--fail-above=0", "trace", "trace").stdout
    for command in ("tree", "replay", "dump", "backtrace -F copy", "export --format=folded",
                    "report -D 2", "report -t 5", "report -r 5~", "report --sort=total",
                    "diff --sort=total trace"):
        result = jitreg(*command.split(), "trace", status=1)
        assert re.search("--mode=code,? (which )?keeps no", result.stderr) and not result.stdout


def callgrind_counts(path: str) -> dict[str, collections.Counter[int]]:
    """By object, and by the address in its file."""
    counts: dict[str, collections.Counter[int]] = collections.defaultdict(collections.Counter)
    lines = iter(Path(path).read_text().splitlines())
    for line in lines:
        if line.startswith("ob="):
            current = counts[line[3:]]
        elif line.startswith("calls="):
            next(lines)
        elif line.startswith("0x"):
            address, cost = line.split()
            current[int(address, 16)] += int(cost)
    return counts


@full
@amd64_only
def test_sqlite_has_callgrinds_count_at_each_address() -> None:
    """Callgrind counts each repetition of a rep instruction."""
    command = need_program("sqlite3"), ":memory:", SQL
    record(*command, options=["--mode=code"])
    valgrind("--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no",
             "--skip-plt=no", "--callgrind-out-file=peer", *command, tool="callgrind")
    bodies = [one for one in read_bodies() if "libsqlite3" in one.object]
    ours = {one.address - code.bias: one for code in bodies for one in code.instructions
            if code.name != "<linker stub>"}
    theirs = callgrind_counts("peer")[bodies[0].object]
    assert len(theirs) > 30_000
    assert {address: ours[address].count for address in theirs
            if not ours[address].flags & REPEATS} == {
        address: cost for address, cost in theirs.items() if not ours[address].flags & REPEATS}
    # Callgrind knows an object only by its .text, and so not its _init and _fini.
    assert len(set(ours) - set(theirs)) < 20


@full
@REPEATABLE
def test_the_sum_is_that_of_the_clock(command: str) -> None:
    if "logical" in command:
        pytest.skip("the guest prints what JITREG_LEAVE gives, which is 0 in this mode")
    clock = record(*command.split(), options=["--mode=profile"]).report["total"]
    trace = record(*command.split(), options=["--mode=code", "--read-inline-info=no"])
    assert trace.report["total"] == sum(sum(one.counts) for one in read_bodies()) == clock
