# SPDX-License-Identifier: GPL-2.0-or-later
"""One file for each process, with nothing lost however the process ends."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BIN, ends_with_a_blocked_thread, guest, jitreg, run, valgrind
from tracing import Trace, children, record


def test_says_what_it_wrote_and_how_to_read_it():
    result = valgrind(guest("tool/endings.c", "-O2"), "next_program", tool="jitreg")
    path, = Path().glob("jitreg.out.*")
    assert f"Wrote the trace to {path} ({path.stat().st_size:,} bytes)" in result.stderr
    command = re.search("Read it with: jitreg (.*)", result.stderr)[1]
    assert "main" in jitreg(*command.split(), "--format=csv").stdout
    assert valgrind("-q", guest("tool/endings.c", "-O2"), "next_program",
                    tool="jitreg").stderr == ""


def test_file_name_takes_the_environment():
    valgrind("--jitreg-out-file=rank-%q{RANK}", guest("tool/endings.c", "-O2"), "next_program",
             tool="jitreg", env={"RANK": 3})
    assert Trace("rank-3").shape() == "next_program"


def test_fork():
    parent = record("tool/endings.c", "forks")
    child, = children()
    assert parent.shape() == "forks(before in_parent)"
    assert child.shape() == "forks(in_child)"
    assert (child.calls("forks"), child.calls("in_child")) == (0, 1)
    assert parent.report["complete"] and child.report["complete"]


@pytest.mark.parametrize("follows", ["yes", "no"])
@pytest.mark.parametrize("scenario", ["thread_forks", "vforks", "spawns"])
def test_child_that_execs(scenario, follows):
    parent = record("tool/endings.c", scenario, options=[f"--trace-children={follows}"])
    child, = children()
    assert parent.shape() == f"{scenario}(in_parent)"
    assert child.report["complete"]
    assert child.calls("execve") == 1
    assert child.calls("in_child") == (scenario == "thread_forks")
    assert child.calls("next_program") == (follows == "yes")


@pytest.mark.parametrize("clock", ["instr", "time"])
def test_exec_keeps_one_file(clock):
    trace = record("tool/endings.c", "execs", options=["--trace-children=yes"], clock=clock)
    assert os.listdir() == ["trace"]
    assert trace.shape() == "execs(before after_failure)"
    assert trace.shape(thread=2) == "next_program"
    assert trace.report["complete"]


def test_exit_without_clean_up():
    trace = record("tool/endings.c", "exits", status=7)
    assert trace.shape("_exit", "_Exit") in ("exits(before _exit)", "exits(before _Exit)")
    assert trace.report["complete"]
    assert re.search(r"\b7\b", jitreg("info", "trace").stdout)


@pytest.mark.parametrize("scenario, thread, outer", [
    ("crashes", 1, "main"),
    pytest.param("thread_crashes", 2, "crashing_thread", marks=ends_with_a_blocked_thread)])
def test_crash_prints_the_stack_and_keeps_the_trace(scenario, thread, outer):
    trace = record("tool/endings.c", scenario, options=["-q"], status=-signal.SIGSEGV)
    printed = trace.result.stderr.split(f"Call stack at the fatal SIGSEGV, thread {thread}:")[1]
    assert re.findall(r"0x\w+: (\w+) \(endings.c:\d+\)", printed)[:3] == ["crash", "crashes", outer]
    assert trace.shape(thread=thread, under=outer) == "crashes(before crash)"
    assert trace.report["complete"]


@pytest.mark.parametrize("calls", [10, 3000000])
def test_sigkill_loses_nothing(calls):
    trace = record("tool/endings.c", "is_killed", calls, status=-signal.SIGKILL)
    assert trace.calls("before") == calls
    assert trace.calls("pause") == 1
    assert not trace.report["complete"]


def test_guest_cannot_close_or_clobber_the_file():
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    trace = record("tool/endings.c", "clobbers", 100000, preexec_fn=few_descriptors)
    assert trace.calls("before") == 100000 and trace.report["complete"]


def assert_stopped_cleanly(trace, message):
    assert trace.result.stdout == "finished\n"
    assert trace.result.stderr.count(message) == 1
    assert not trace.report["complete"]
    assert "damaged" not in jitreg("report", trace.path).stderr


@pytest.mark.parametrize("limit", [4096, 50000, 1 << 20])
def test_size_limit(limit):
    trace = record("tool/endings.c", "many_calls", 1000000, options=["-q", f"--max-size={limit}"])
    assert_stopped_cleanly(trace, f"--max-size={limit}")
    assert limit // 2 < os.path.getsize("trace") <= limit
    assert (trace.calls("before") > 0) == (limit > 4096)


@pytest.mark.parametrize("limit", [50000, 1000000])
def test_limit_of_the_process_sends_no_signal(limit):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    trace = record("tool/endings.c", "many_calls", 1000000, options=["--vgdb=no"],
                   preexec_fn=small_files)
    assert_stopped_cleanly(trace, "File too large")
    assert trace.calls("before") > 0


@pytest.mark.parametrize("size", ["100k", "1m"])
def test_full_disk(size):
    os.mkdir("small")
    alone = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size={size} none small"
    if run(*alone, mount, status=None).returncode:
        pytest.skip("cannot mount a small file system in a private namespace")
    result = run(*alone, mount + ' && "$@" && cp small/trace .', "sh", BIN / "valgrind",
                 "--tool=jitreg", "--jitreg-out-file=small/trace", guest("tool/endings.c", "-O2"),
                 "many_calls", 1000000)
    trace = Trace("trace", result)
    assert_stopped_cleanly(trace, "No space left on device")
    assert trace.calls("before") > 0


@pytest.mark.parametrize("path, cause", [("missing/trace", "No such file"), (".", "directory")])
def test_unwritable_path_is_refused_at_once(path, cause):
    result = valgrind("-q", f"--jitreg-out-file={path}", guest("tool/endings.c", "-O2"),
                      "many_calls", 1, tool="jitreg", status=1)
    assert cause in result.stderr and result.stdout == ""


def test_writes_to_a_pipe():
    os.mkfifo("pipe")
    with subprocess.Popen(["cp", "pipe", "copy"]):
        valgrind("--jitreg-out-file=pipe", guest("tool/endings.c", "-O2"), "many_calls", 100000,
                 tool="jitreg")
    assert Trace("copy").calls("before") == 100000


def test_reader_that_leaves_the_pipe_does_not_end_the_program():
    os.mkfifo("pipe")
    with subprocess.Popen(["head", "-c", "10", "pipe"], stdout=subprocess.DEVNULL):
        result = valgrind("--jitreg-out-file=pipe", guest("tool/endings.c", "-O2"), "many_calls",
                          1000000, tool="jitreg")
    assert result.stdout == "finished\n" and "Broken pipe" in result.stderr


@pytest.mark.parametrize("calls", [1, 100000])
def test_truncating_the_file_does_not_end_the_program(calls):
    result = valgrind("--jitreg-out-file=trace", guest("tool/endings.c", "-O2"), "truncates", calls,
                      tool="jitreg")
    assert result.stdout == "finished\n" and "has truncated the file" in result.stderr


def test_second_recording_to_one_path_is_refused():
    command = ["-q", "--jitreg-out-file=trace", guest("tool/choosing.c", "-O2"), "serves"]
    with subprocess.Popen([BIN / "valgrind", "--tool=jitreg", *command], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"ready\n"
        assert "Another recording" in valgrind(*command, tool="jitreg", status=1).stderr
    assert Trace("trace").report["complete"]


def test_child_needs_no_variable_that_the_guest_has_unset():
    result = valgrind("--jitreg-out-file=%q{RUN}.%p", guest("tool/endings.c", "-O2"),
                      "forgets_environment", tool="jitreg", env={"RUN": "50%"})
    assert "Bad option" not in result.stderr
    assert [Trace(path).calls("in_child") for path in sorted(Path().glob("50%.*"))].count(1) == 1


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_exec_does_not_wait_for_a_pipes_reader_that_has_left(mode):
    os.mkfifo("pipe")
    with subprocess.Popen(["cp", "pipe", "copy"]):
        valgrind("--jitreg-out-file=pipe", "--trace-children=yes", f"--mode={mode}",
                 guest("tool/endings.c", "-O2"), "execs", tool="jitreg", timeout=60)
    assert Trace("copy").calls("before") == 1
