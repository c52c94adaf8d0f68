# SPDX-License-Identifier: GPL-2.0-or-later
"""--translation-cache saves work, and never changes a result."""

import os
import re
import resource
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import BIN, BUILD, MACHINE, guest, in_namespace, jitreg, not_emulated, run, valgrind

CACHE = "--translation-cache=cache"
LIBRARY = {"LD_LIBRARY_PATH": "."}


def library(answer):
    return guest("cached.c", "-shared", "-fPIC", "-Wl,-soname,libanswer.so", f"-DANSWER={answer}")


@pytest.fixture
def program():
    shutil.copy(library(1), "libanswer.so")
    return guest("cached.c", library(1))


def cached(*arguments, tool="none", env=(), **options):
    """Gives the result, with the blocks `found` and `missing`, and the `warnings`."""
    result = valgrind(CACHE, "--stats=yes", *arguments, tool=tool, env={**LIBRARY, **dict(env)},
                      **options)
    counts = re.findall(r"([\d,]+) blocks of files found, ([\d,]+) not", result.stderr)
    result.found, result.missing = (int(count.replace(",", "")) for count in (counts or ["00"])[-1])
    result.warnings = re.findall(r"Warning: the translation cache \S+ (.*)", result.stderr)
    return result


def only_file():
    path, = Path("cache").iterdir()
    return path


@pytest.mark.parametrize("tool, options", [
    ("none", []), ("none", ["--jit=yes"]), ("memcheck", ["--track-origins=yes", "--jit=yes"]),
    ("jitreg", ["--clock=instr"]), ("jitreg", ["--mode=profile", "--clock=instr"])])
def test_a_second_run_translates_nothing_and_gets_the_same_code(program, tool, options):
    first = cached(*options, program, tool=tool)
    second = cached(*options, "--translation-cache-check=yes", program, tool=tool)
    assert (first.found, first.stdout, first.warnings) == (0, "1\n", []) and first.missing > 1000
    assert (second.found, second.missing, second.stdout) == (first.missing, 0, "1\n")
    assert "Of those found, 0 differed" in second.stderr


def test_memcheck_gives_the_same_error_and_origin(program):
    def report(*options):
        result = valgrind("-q", "--track-origins=yes", *options, program, "error", env=LIBRARY)
        return re.sub(r"==\d+==", "", result.stderr)
    cached("--track-origins=yes", program, tool="memcheck")  # which numbers its origins otherwise
    assert re.search(r"created by a stack allocation\n.*use_undefined", report())
    assert report(CACHE) == report(CACHE) == report()


def test_the_tracer_gives_the_same_trace(program):
    def events(*options):
        valgrind("--clock=instr", "--jitreg-out-file=trace", *options, program, tool="jitreg",
                 env=LIBRARY)
        return jitreg("dump", "trace").stdout
    cached("--clock=instr", program, "fork", tool="jitreg")  # which numbers its functions otherwise
    expected = events()
    assert "\tanswer\n" in expected and events(CACHE) == events(CACHE) == expected


def test_a_thread_that_outlives_the_main_one_has_names_and_fills_the_cache(program):
    shutil.copy(library(2), "second.so")
    first, second = (cached("--jitreg-out-file=trace", program, "outlive", tool="jitreg")
                     for _ in range(2))
    assert (first.stdout, first.warnings) == ("1\n2\n", []) and second.found > 1000
    assert re.search(r"answer +\[second.so\]", jitreg("report", "-F", "answer", "trace").stdout)


def test_a_changed_library_misses_at_the_same_size_and_date(program):
    cached(program)
    before = os.stat("libanswer.so")
    with open("libanswer.so", "r+b") as file:
        file.write(library(2).read_bytes())
    os.utime("libanswer.so", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.stat("libanswer.so").st_size == before.st_size
    result = cached(program)
    assert (result.stdout, result.missing) == ("2\n", 1)


def test_another_redirection_misses():
    """Here the call is direct, so its block may hold the callee's code too."""
    Path("both.c").write_text("int answer(void) { return 1; }")
    program = guest("cached.c", Path("both.c").resolve())
    wrapper = guest("cached.c", "-shared", "-fPIC", "-DWRAPPER")
    assert cached(program).stdout == "1\n"
    assert cached(program, env={"LD_PRELOAD": wrapper}).stdout == "-1\n"
    assert cached(program).stdout == "1\n"


def test_other_options_miss_unless_they_are_about_output(program):
    cached(program)
    assert cached("--vex-guest-max-insns=9", program).found == 0
    assert cached("--log-fd=2", "--error-exitcode=3", program).missing == 0


def test_a_rebuilt_tool_misses(program):
    shutil.copytree(BUILD / "libexec/valgrind", "lib", symlinks=False,
                    ignore=lambda _, names: [name for name in names if not re.match(
                        r"none-|vgpreload_core|default.supp", name)])
    tool, = Path("lib").glob("none-*")

    def count():
        run(BUILD / "valgrind/coregrind/valgrind", "--tool=none", CACHE, program,
            env={**LIBRARY, "VALGRIND_LIB": Path("lib").resolve()})
        return len(os.listdir("cache"))
    if MACHINE != os.uname().machine:
        pytest.skip("the launcher cannot start a tool under qemu")
    assert count() == count() == 1
    tool.write_bytes(tool.read_bytes().replace(b"Nulgrind", b"Nilgrind"))
    assert count() == 2


@not_emulated(reason="needs a second emulator")
@pytest.mark.full
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="qemu-x86_64 is not installed")
def test_another_processor_misses(program):
    tool = BUILD / "libexec/valgrind/none-amd64-linux"
    env = {**LIBRARY, "VALGRIND_LIB": tool.parent, "VALGRIND_LAUNCHER": BIN / "valgrind"}
    for files, processor in (1, "Nehalem"), (1, "Nehalem"), (2, "SandyBridge"):
        run("qemu-x86_64", "-cpu", processor, tool, "--tool=none", CACHE, program, env=env)
        assert len(os.listdir("cache")) == files


@pytest.mark.parametrize("damage", [
    lambda data: data[:-1], lambda data: b"",
    lambda data: data[:9999] + bytes([data[9999] ^ 1]) + data[10000:]], ids=["cut", "empty", "bit"])
def test_a_damaged_file_is_told_once_and_replaced(program, damage):
    cached(program)
    only_file().write_bytes(damage(only_file().read_bytes()))
    result = cached(program)
    assert result.stdout == "1\n" and result.warnings == [
        "was ignored in part: its file for this program was damaged or cut short."]
    result = cached(program)
    assert result.warnings == [] and result.found > 1000


@pytest.mark.parametrize("mode", [0o775, 0o1777])
def test_a_directory_that_others_can_write_is_refused(program, mode):
    cached(program)
    os.chmod("cache", mode)
    result = cached(program)
    assert result.warnings == ["is not used: another user can write to it."]
    assert (result.stdout, result.found) == ("1\n", 0)


def test_a_file_that_others_can_write_is_refused(program):
    cached(program)
    only_file().chmod(0o666)
    assert cached(program).warnings == ["is not used: another user can write to a file in it."]


@pytest.mark.parametrize("tool, options", [("callgrind", []), ("jitreg", ["--mode=bbv"])])
def test_a_tool_that_cannot_use_it_says_so(program, tool, options):
    result = cached(*options, program, tool=tool)
    assert result.stdout == "1\n" and not os.path.exists("cache")
    assert result.warnings == [
        "is not used: this tool, with these options, cannot reuse translations."]


def test_runs_and_their_children_share_a_directory(program):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: cached(program, "fork"), range(4)))
    assert [(each.stdout, each.warnings) for each in results] == [("1\n", [])] * 4
    result = cached(program, "fork")
    assert (result.missing, result.warnings) == (0, []) and only_file()


def test_a_killed_run_leaves_nothing(program):
    with subprocess.Popen([BIN / "valgrind", "-q", "--tool=none", CACHE, program, "wait"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          env={**os.environ, **LIBRARY}) as process:
        assert process.stdout.readline() == b"1\n"
        process.kill()
    assert os.listdir("cache") == []


def test_a_limit_on_file_size_sends_the_guest_no_signal(program):
    result = cached(program, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE,
                                                                   (99999, 99999)))
    assert (result.stdout, result.warnings) == ("1\n", ["was not updated: File too large."])


@not_emulated(reason="needs a namespace")
def test_a_full_disk_is_told(program):
    os.mkdir("cache")
    script = 'mount -t tmpfs -o size=64k,mode=700 none cache && "$@" && ls cache'
    result = run(*in_namespace("--mount"), "sh", "-c", script, "sh", BIN / "valgrind", "-q",
                 "--tool=none", CACHE, program, env=LIBRARY)
    assert result.stdout == "1\n"
    assert re.fullmatch(r".* was not updated: No space left on device.\n", result.stderr)


def test_the_files_used_longest_ago_are_evicted(program):
    def fill(number, *options):
        before = set(Path("cache").glob("*"))
        cached(f"--vex-guest-max-insns={50 + number}", *options, program)
        return set(Path("cache").glob("*")) - before
    first, second = fill(0), fill(1)
    Path("cache/notes").write_bytes(bytes(10**7))
    fill(0)
    limit = sum(path.stat().st_size for path in first | second) * 5 // 4
    third = fill(2, f"--translation-cache-size={limit}")
    assert set(Path("cache").glob("*")) == first | third | {Path("cache/notes")}
