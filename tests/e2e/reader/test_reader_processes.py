# SPDX-License-Identifier: GPL-2.0-or-later
"""Several traces at once: a forking server, and the ranks of an MPI job."""

import gzip
import os
import re
import time
from pathlib import Path

import pytest

import timelines
import viewers
from harness import BIN, guest, jitreg, need_program, run, valgrind
from subject import report, rows


@pytest.fixture
def began():
    return time.time_ns()


@pytest.fixture
def forked():
    """The parent's trace, and then its children's."""
    valgrind("--collect-atstart=no", guest("ranks.c"), tool="jitreg")
    return sorted(os.listdir(), key=lambda path: rows(path)["work"]["calls"])


def starts_of_work(kind, *traces, **options):
    """By process id."""
    jitreg("export", f"--format={kind}", "-o", "out", *traces, **options)
    return {lane.pid: [event.time for event in lane.events if event[1:3] == ("begin", "work")]
            for lane in getattr(timelines, kind)("out") if lane.tid}


@pytest.mark.parametrize("name", ["jitreg.out.%p", "it's.%p.trace", "plain"])
def test_the_closing_hint_reads_every_process(name):
    result = valgrind(f"--jitreg-out-file={name}", "--collect-atstart=no", guest("ranks.c"),
                      tool="jitreg")
    [command] = re.findall(r"jitreg (report --by=process .*)", result.stderr)
    assert "3 processes" in run("sh", "-c", f'"$0" {command}', BIN / "jitreg").stdout


def test_a_plain_report_names_the_other_processes_of_its_run(forked):
    note = jitreg("report").stderr
    assert all(path in note for path in forked) and "or jitreg.out.* for all" in note
    assert jitreg("report", forked[0]).stderr == ""
    valgrind("--collect-atstart=no", guest("ranks.c"), tool="jitreg")
    note = jitreg("report").stderr
    assert len(set(re.findall(r"jitreg\.out\.\d+", note)) - set(forked)) == 3
    assert note.count("ranks") == 2 and "would add other runs" in note


def test_processes_are_added_up_or_kept_apart(forked):
    assert rows(*forked)["work"]["calls"] == 6
    labels = [f"process {path.rpartition('.')[2]} ({path})" for path in forked]
    processes = report("--by=process", "-F", "work", "-s", "calls", *forked)["processes"]
    assert [(row["name"], row["calls"]) for row in processes[::-1]] == list(zip(labels, [1, 2, 3]))
    assert all(label in jitreg("tree", "--by=process", *forked).stdout for label in labels)
    assert re.findall(r"(?m)^process .*\)", jitreg("replay", *forked).stdout) == labels
    jitreg("export", "--by=process", "-o", "out.pb.gz", *forked)
    found = viewers.pprof("out.pb.gz")
    assert [found[label][1] for label in labels] == [report(path)["total"] for path in forked]


@pytest.mark.parametrize("kind", ["perfetto", "chrome"])
def test_forked_processes_lie_side_by_side_in_order(kind, began, forked):
    elapsed = time.time_ns() - began
    starts = starts_of_work(kind, *forked[::-1])
    parent, first, second = (starts[int(path.rpartition(".")[2])] for path in forked)
    assert [len(parent), len(first), len(second)] == [1, 2, 3]
    assert parent[0] + 50e6 <= first[0] and first[0] + 50e6 <= second[0] < elapsed


def test_separate_runs_are_aligned_on_the_earliest(began):
    for name in "early", "late":
        jitreg("record", "-o", name, "--collect-atstart=no", guest("ranks.c"))
    elapsed = time.time_ns() - began
    [[early]], [[late]] = (starts_of_work("chrome", name).values() for name in ("early", "late"))
    together = starts_of_work("chrome", "late", "early")
    [moved], [kept] = together.values()
    assert kept == early and 100e6 <= moved - late < elapsed - 100e6
    Path("late.gz").write_bytes(gzip.compress(Path("late").read_bytes()))
    assert together == starts_of_work("chrome", "late.gz", "-", input=Path("early").read_bytes(),
                                      text=False)


@pytest.mark.full
def test_the_ranks_of_an_mpi_job():
    mpicc = need_program("mpicc")
    flags = [flag for part in ("compile", "link")
             for flag in run(mpicc, f"--showme:{part}").stdout.split()]
    local = {"pml": "ob1", "btl": "self,vader", "osc": "sm", "plm": "isolated",
             "btl_vader_single_copy_mechanism": "none", "oob_tcp_if_include": "lo"}
    run(need_program("mpirun"), *["--allow-run-as-root"] * (os.geteuid() == 0), "--oversubscribe",
        "-n", 3, BIN / "jitreg", "record", "-o", "rank.%q{OMPI_COMM_WORLD_RANK}",
        "--collect-atstart=no", "--", guest("ranks.c", "-DWITH_MPI", *flags), timeout=300,
        env={f"OMPI_MCA_{key}": value for key, value in local.items()})
    ranks = [f"rank.{n}" for n in range(3)]
    assert [rows(rank)["work"]["calls"] for rank in ranks] == [1, 2, 3]
    [reduce] = (row for name, row in rows(*ranks).items() if name.endswith("MPI_Allreduce"))
    assert reduce["calls"] == 3
    filters = "-F", "work", "-F", "*MPI_Allreduce", "-D", 2
    starts = starts_of_work("perfetto", *filters, "--tid=1", *ranks)
    assert list(map(len, starts.values())) == [1, 2, 3]
    names = [lane.name for lane in timelines.perfetto("out") if not lane.tid]
    assert [re.search(r"\((.*)\)", name)[1] for name in names] == ranks
