# SPDX-License-Identifier: GPL-2.0-or-later
"""Each export, opened by an independent reader, says what `report` says."""

import os
import re
from pathlib import Path

import pytest

import timelines
import viewers
from harness import guest, jitreg, valgrind
from subject import dump, report, rows, subject
from viewers import READERS, assert_equals_report

TIMELINES = ["perfetto", "chrome", "speedscope"]
HOSTILE = '(1) =a;b,"é"\\ <script>]]>&amp;\t\n\033[2J #x 12'


def export(kind, *arguments, **options):
    return jitreg("export", f"--format={kind}", "-o", "out", *arguments, **options)


def check(kind, *arguments):
    export(kind, *arguments)
    assert_equals_report(READERS[kind]("out"), *arguments)


def lanes(kind, *arguments):
    export(kind, *arguments)
    return getattr(timelines, kind)("out")


def record(source, scenario):
    valgrind("--clock=instr", "--jitreg-out-file=jitreg.out.1", "--main-stacksize=67108864",
             guest(source, "-O2", "-Wl,-z,now"), scenario, tool="jitreg")


@pytest.mark.parametrize("clock", ["instr", "time"])
@pytest.mark.parametrize("kind", sorted(set(READERS) - {"flamegraph"}))
def test_a_whole_run(kind, clock):
    subject(n=8, clock=clock)
    check(kind)


@pytest.mark.parametrize("filters", ["-F main -F nap", "-F main -D 3 -N fib -N *join*",
                                     "--tid=2 -F nap", "-F nap -N usleep", "--jit-only",
                                     "-F fib -t 200"])
@pytest.mark.parametrize("kind", READERS)
def test_filters(kind, filters):
    subject(n=8)
    check(kind, *filters.split())


@pytest.mark.parametrize("kind", READERS)
def test_a_time_range_with_frames_open_at_both_ends(kind):
    subject(n=8)
    times = [event[0] for event in dump() if event[4] == "fib"]
    check(kind, f"--time-range={times[9]}~{times[-9]}")


@pytest.mark.parametrize("kind", READERS)
def test_names_stay_text(kind):
    # flamegraph.pl itself turns angle brackets into round ones.
    subject(name=re.sub("[<>]", "", HOSTILE) if kind == "folded" else HOSTILE)
    assert any("script" in name for name in rows("-F", "outer"))
    check(kind, "-F", "outer")


@pytest.mark.parametrize("kind", READERS)
def test_several_traces_of_one_process_id(kind):
    check(kind, "-F", "outer", "-F", "fib", subject(path="a"), subject(path="b"))


@pytest.mark.parametrize("kind", READERS)
def test_a_cut_off_trace(kind):
    path = subject(n=8)
    os.truncate(path, path.stat().st_size * 9 // 10)
    assert "is cut off" in export(kind).stderr
    check(kind, "-F", "main")


@pytest.mark.parametrize("kind", READERS)
def test_a_trace_with_no_events(kind):
    subject("--collect-atstart=no")
    assert "has no events" in export(kind).stderr
    if kind == "folded":  # flamegraph.pl takes no empty file
        assert Path("out").read_text() == ""
    else:
        assert READERS[kind]("out") == {}


@pytest.mark.parametrize("scenario", ["adjacent", "migrating", "reused"])
@pytest.mark.parametrize("kind", TIMELINES)
def test_fibres_have_lanes_and_do_not_run_while_suspended(kind, scenario):
    record("tool/fibres.c", scenario)
    check(kind)
    found = getattr(timelines, kind)("out")
    assert {re.sub(r" \d+.*", "", lane.name) for lane in found
            if any(event.name == "yield" for event in lane.events)} == {"fibre"}


def test_the_other_commands_know_fibres():
    record("tool/fibres.c", "adjacent")
    assert re.search(r"Fibre stacks: +2\n", jitreg("info", "-F", "leaf").stdout)
    time = [event[0] for event in dump() if event[2:5:2] == ("enter", "leaf")][9]
    headings = re.findall(r"(?m)^thread 1(.*)", jitreg("backtrace", f"--at={time}").stdout)
    assert sorted(re.sub(r" \d+", "", heading) for heading in headings) == [
        ", fibre", ", fibre, suspended", ", suspended"]


@pytest.mark.parametrize("kind", ["perfetto", "chrome"])
def test_what_a_timeline_holds(kind):
    subject(clock="time")
    process, first, second = lanes(kind)
    assert process.name.endswith("reader_subject stub 3") and first.tid == process.pid
    assert (second.name, second.pid) == ("thread 2 (sleeper)", process.pid)
    times = {(event[2], event[4]): event[0] for event in dump()}
    assert (times["mark", r"half\x09way"], "instant", r"half\x09way", "mark") in first.events
    assert ("JIT code added: stub", "code") in [event[2:] for event in process.events]
    assert {event.name for event in first.events if event.category == "jit"} == {"stub"}
    wait = second.events.index(
        (times["wait", "clock_nanosleep"], "begin", "<waiting: clock_nanosleep>", "wait"))
    assert second.events[wait + 1].time == times["wake", "clock_nanosleep"]


def test_calls_before_any_switch_have_a_lane_of_their_own():
    path = subject()
    enter, switch_to_thread_0 = b"\x30\5\1", b"\x70\5\0\1"
    unsealed_chunk = b"CHNK" + bytes(20) + enter + switch_to_thread_0 + enter
    path.write_bytes(path.read_bytes()[:32] + unsealed_chunk)
    assert [len(lane.events) for lane in lanes("speedscope")] == [2, 2]


def test_time_never_goes_back_in_the_file():
    subject(clock="time")
    export("chrome")
    times = list(map(float, re.findall(r'"ts":([\d.]+)', Path("out").read_text())))
    assert len(times) > 1000 and times == sorted(times)


def test_pprof_has_calls_and_waiting():
    subject(n=8, clock="time")
    export("pprof")
    assert viewers.pprof("out", "-sample_index=calls")["fib"][0] == rows()["fib"]["calls"]
    assert viewers.pprof("out", "-sample_index=waited")["nap"][1] == rows()["nap"]["waited"]


def test_a_flame_graph_sets_jit_frames_apart_and_drops_only_slivers():
    subject(n=15)
    export("flamegraph", "-F", "outer")
    hues = {(frame.get("class"), frame[0].text.split()[0]):
            int(re.search(r"\d+", frame[1].get("fill"))[0]) for frame in viewers.frames("out")}
    assert hues["JIT", "stub"] - max(hues["native", "outer"], hues["native", "leaf"]) > 120
    export("flamegraph")
    assert "frames too narrow or too deep to draw" in Path("out").read_text()
    assert viewers.flamegraph("out")["main"][1] == rows()["main"]["total"]
    assert int(viewers.frames("out")[0].get("data-total")) == report()["total"]


def test_threads_kept_apart():
    subject()
    export("folded", "--by=thread")
    found = viewers.folded("out")
    for row in report("--by=thread")["threads"]:
        assert found[row["name"]] == (0, row["self"])


def test_recursion_a_million_deep():
    record("tool/calls.c", "deep")
    assert "deeper" not in jitreg("export", "--format=perfetto", "-o", "/dev/null").stderr
    assert "--depth=254" in jitreg("export", "--format=chrome", "-o", "/dev/null").stderr
    assert "--depth=999" in export("flamegraph").stderr
    check("callgrind")
    for kind in "folded", "pprof":
        assert re.search("spells out every stack.*--depth", export(kind, status=1).stderr)
    check("pprof", "-D", 100)


@pytest.mark.parametrize("kind, n", [("chrome", 30),
                                     pytest.param("speedscope", 32, marks=pytest.mark.full),
                                     pytest.param("perfetto", 34, marks=pytest.mark.full)])
def test_an_export_too_large_for_its_viewer(kind, n):
    subject(n=n)
    arguments = "export", f"--format={kind}", "-o", "/dev/null"
    assert len(re.findall("larger than.*--min-duration", jitreg(*arguments).stderr)) == 1
    assert "larger than" not in jitreg(*arguments, "--min-duration=10000").stderr


@pytest.mark.parametrize("name, kind", [
    ("a.pftrace", "perfetto"), ("a.json", "chrome"), ("a.speedscope.json", "speedscope"),
    ("a.folded", "folded"), ("a.svg", "flamegraph"), ("a.pb.gz", "pprof"),
    ("callgrind.out.1", "callgrind")])
def test_the_file_name_tells_the_format(name, kind):
    subject()
    jitreg("export", "-o", name)
    assert Path(name).read_bytes() == jitreg("export", f"--format={kind}", text=False).stdout


def test_a_failed_export_leaves_no_file():
    subject()
    assert "needs --format=" in jitreg("export", "-o", "out", status=2).stderr
    assert "takes no --by" in export("chrome", "--by=thread", status=2).stderr
    assert "set TMPDIR" in export("speedscope", env={"TMPDIR": "absent"}, status=1).stderr
    export("chrome", "jitreg.out.1", "absent", status=1)
    assert os.listdir() == ["jitreg.out.1"]
