# SPDX-License-Identifier: GPL-2.0-or-later
"""No recording replaces another, and one that lacks anything says so, with the true cause."""

import contextlib
import os
import re
import resource
import subprocess
from pathlib import Path

import pytest

from harness import BIN, guest, in_namespace, jitreg, not_emulated, run, valgrind
from tracing import Trace, children, record

BBV = ["--mode=bbv", "--bb-out-file=bb", "--pc-out-file=pc"]

pytestmark = not_emulated(reason="qemu has its own descriptors, limits and signals")


def command(*arguments, options=(), path="trace"):
    return [BIN / "valgrind", "--command-line-only=yes", "--tool=jitreg", "--clock=instr",
            "--vgdb=no", f"--jitreg-out-file={path}", *options, guest("tool/outputs.c", "-O2"),
            *arguments]


def with_own_process_ids():
    return in_namespace("--pid", "--fork", "--mount-proc")


def on_small_disk(size, *arguments, options=()):
    os.mkdir("small")
    script = f'mount -t tmpfs -o size={size} none small && "$@" && cp small/* .'
    return run(*in_namespace("--mount"), "sh", "-c", script, "sh",
               *command(*arguments, options=options, path="small/trace"))


@contextlib.contextmanager
def running(*arguments, **keywords):
    with subprocess.Popen(command(*arguments, **keywords), stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.readline() == b"ready\n"
        yield process


def assert_stopped(path, cause):
    result = jitreg("info", path)
    assert re.search(rf"Complete: +no; the recording stopped .*{cause}", result.stdout)
    assert "never on" not in result.stderr


@pytest.mark.parametrize("scenario, child, snapshot", [
    ("snapshots_then_child", "trace.2-2", "trace.2"),
    ("child_then_snapshots", "trace.2", "trace.2-2")])
def test_snapshot_and_child_of_one_number(scenario, child, snapshot):
    for _ in range(2):
        run(*with_own_process_ids(), *command(scenario, options=["--mode=profile"]))
        assert sorted(os.listdir()) == ["trace", "trace.1", "trace.2", "trace.2-2"]
        assert Trace(child).calls("in_child") == 1
        assert re.search("Label: +second", jitreg("info", snapshot).stdout)


def test_thread_and_child_of_one_number():
    run(*with_own_process_ids(), *command("child_then_thread", options=BBV))
    assert "# Thread 1\n" in Path("bb.2").read_text()
    assert "# Thread 2\n" in Path("bb.2-2").read_text()


def test_children_that_get_one_process_id():
    run(*with_own_process_ids(), *command("children_of_one_id", path="trace.%p"))
    assert sorted(os.listdir()) == ["trace.1", "trace.42", "trace.42-2", "trace.42-3"]
    assert [trace.calls("in_child") for trace in children()] == [0, 1, 1, 1]


@pytest.mark.parametrize("mode, scenario", [
    ("ring", "waits"), ("profile", "waits"), ("trace", "execs waits"), ("profile", "execs waits"),
    ("trace", "fails_to_exec")])
def test_file_in_use_is_refused(mode, scenario):
    with running(*scenario.split(), options=[f"--mode={mode}", "--trace-children=yes"]):
        assert "Another recording" in run(*command("many_calls"), status=1).stderr
        assert not Trace("trace").report["complete"]
    trace = Trace("trace")
    assert trace.report["complete"] and trace.calls("after") == 1


def test_refused_run_changes_no_file():
    Path("old").write_text("kept")
    with running("waits", options=BBV):
        result = run(*command("many_calls", options=[*BBV, "--bb-out-file=new"], path="old"),
                     status=1)
    assert "pc: Another recording" in result.stderr
    assert sorted(os.listdir()) == ["bb", "old", "pc", "trace"]
    assert Path("old").read_text() == "kept"


def test_one_file_for_two_options_is_refused():
    result = run(*command("many_calls", options=[*BBV, "--pc-out-file=bb"]), status=1)
    assert "--bb-out-file and --pc-out-file name the same file" in result.stderr


@pytest.mark.parametrize("options", [[], ["--trace-children=yes", "--trace-children-skip=*/ls"]])
def test_program_that_is_not_followed_inherits_no_file(options):
    listing = run(*command("lists_descriptors", options=BBV + options)).stdout
    assert "/proc/" in listing and os.getcwd() not in listing


def test_pipe_stays_open_across_exec():
    os.mkfifo("pipe")
    with subprocess.Popen(["cp", "pipe", "copy"]):
        run(*command("execs", "many_calls", options=["--trace-children=yes"], path="pipe"))
    trace = Trace("copy")
    assert trace.report["complete"] and trace.calls("after") == 100000


def test_pipe_says_that_it_cannot_take_back_an_ending():
    os.mkfifo("pipe")
    with subprocess.Popen(["cp", "pipe", "copy"]):
        result = run(*command("fails_to_exec", options=["--mode=profile"], path="pipe"))
    assert "A pipe cannot take back" in result.stderr
    assert_stopped("copy", "Illegal seek")


@pytest.mark.parametrize("mode", ["trace", "ring", "profile"])
def test_chroot(mode):
    run(*in_namespace(), *command("changes_root", options=[f"--mode={mode}"]))
    trace = Trace("trace")
    assert trace.report["complete"] and trace.calls("before") == trace.calls("after") == 1
    others = sorted((other.calls("before"), other.calls("in_child")) for other in children())
    assert others == ([(0, 1)] if mode == "trace" else [(0, 1), (1, 0)])


@pytest.mark.skipif(os.getuid() != 0, reason="only root has privileges to drop")
@pytest.mark.parametrize("mode", ["trace", "ring", "profile", "bbv"])
def test_dropped_privileges(mode):
    run(*command("drops_privileges", options=BBV if mode == "bbv" else [f"--mode={mode}"]))
    assert re.search("Complete: +yes; the program exited", jitreg("info", "trace").stdout)
    if mode == "bbv":
        assert ":after\n" in Path("pc").read_text() and "# Thread 1" in Path("bb").read_text()
    else:
        trace = Trace("trace")
        assert trace.calls("before") == trace.calls("after") == 1


def test_removed_file():
    result = run(*command("removes"))
    assert "has removed the file" in result.stderr and "Wrote" not in result.stderr
    trace = record("tool/outputs.c", "removes", options=["--mode=profile"])
    assert trace.report["complete"] and trace.calls("before") == trace.calls("after") == 1


def test_stop_is_remembered_across_exec():
    run(*command("limits_then_execs", "many_calls", options=["--trace-children=yes"]))
    assert_stopped("trace", "File too large")


def test_guest_that_forbids_all_writing():
    assert run(*command("forbids_writing")).stdout == "finished\n"
    assert_stopped("trace", "File too large")
    assert Trace("trace").calls("before") == 1


def test_vectors_that_cannot_be_written_make_the_recording_incomplete():
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200000, 200000))

    run(*command("many_calls", options=[*BBV, "--interval-size=10"]), preexec_fn=small_files)
    assert_stopped("trace", "File too large")


@pytest.mark.parametrize("mode", ["trace", "ring", "profile", "sample"])
def test_disk_that_is_smaller_than_a_chunk(mode):
    options = [f"--mode={mode}"] + ["--sample-interval=10"] * (mode == "sample")
    result = on_small_disk("8k", "many_calls", options=options)
    assert result.stdout == "finished\n" and result.stderr.count("No space left") == 1
    assert_stopped("trace", "No space left on device")
    assert os.path.getsize("trace") > 7000


def test_profile_keeps_the_figures_that_fit():
    whole = record("tool/outputs.c", "many_calls", options=["--mode=profile"]).functions
    on_small_disk("8k", "many_calls", options=["--mode=profile"])
    kept = Trace("trace").functions
    assert 10 < len(kept) < len(whole) and set(kept) < set(whole)
    assert kept["_dl_start"]["self"] == whole["_dl_start"]["self"] > 0


def test_profile_on_a_disk_that_the_guest_fills():
    on_small_disk("1m", "fills_disk", options=["--mode=profile"])
    assert_stopped("trace", "No space left on device")


def test_bus_error_on_a_full_disk_is_no_truncation():
    result = on_small_disk("1m", "loses_block", options=["--clock=time"])  # for its size
    assert result.stdout == "finished\n" and "truncated" not in result.stderr
    assert_stopped("trace", "No space left on device")
    assert Trace("trace").calls("before") == 1


def test_snapshots_of_dev_null_go_there_too():
    result = valgrind("--mode=ring", "--jitreg-out-file=null", guest("tool/outputs.c", "-O2"),
                      "child_then_snapshots", tool="jitreg",
                      preexec_fn=lambda: os.symlink("/dev/null", "null"))
    assert os.listdir() == ["null"] and "cannot" not in result.stderr
