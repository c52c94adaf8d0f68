# SPDX-License-Identifier: GPL-2.0-or-later
"""Compiles guest programs and runs the built Valgrind and reader.

    result = valgrind(guest("fib.c", "-O2"), 20, tool="jitreg")
    assert "fib" in jitreg("report").stdout

Each test starts in an empty directory, so relative paths are its own.
"""

import contextlib
import fcntl
import functools
import hashlib
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import light_libc

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("JITREG_BUILD", ROOT / "build")).resolve()
GUESTS = ROOT / "tests" / "guests"
BIN = BUILD / "bin"
CACHE = BUILD / "test-cache"
TRANSLATION_CACHE = os.environ.get("JITREG_TRANSLATION_CACHE")

# With CCACHE_NOHASHDIR, a guest's debug data would name the directory of an earlier run.
NOT_INHERITED = "VALGRIND_OPTS", "VALGRIND_LIB", "DEBUGINFOD_URLS", "MAKEFLAGS", "CCACHE_NOHASHDIR"

# The guests' architecture. Where it is not this machine's, they run under qemu-user.
MACHINE = "aarch64" if (BUILD / "libexec/valgrind/none-arm64-linux").exists() else "x86_64"
EMULATED = MACHINE != os.uname().machine

not_emulated = functools.partial(pytest.mark.skipif, EMULATED)
ends_with_a_blocked_thread = not_emulated(reason="qemu lacks signal 64, which ends such threads")


def _is_for_guests(path):
    """Whether a file is an ELF program of the guests' architecture."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        header = file.read(20)
        return header[:4] == b"\x7fELF" and header[18] == {"x86_64": 62, "aarch64": 183}[MACHINE]
    return False


def _skip_unless_emulable(arguments):
    words = [os.fsdecode(word) if isinstance(word, bytes) else str(word) for word in arguments]
    path = shutil.which(next((word for word in words if not word.startswith("-")), ""))
    if path and not any(map(_is_for_guests, (path, os.environ["QEMU_LD_PREFIX"] + path))):
        pytest.skip(f"there is no {Path(path).name} for {MACHINE} here")


def run(*command, status=0, timeout=120, env=None, input=None, text=True, **popen):
    """Runs a command to its end and returns its CompletedProcess.

    The test fails unless it exits with `status` (-N for signal N, None for any). `env` adds to the
    environment. Past `timeout` seconds the command and its children are killed.
    """
    command = [part if isinstance(part, bytes) else str(part) for part in command]
    if EMULATED and _is_for_guests(command[0]):
        command.insert(0, f"qemu-{MACHINE}")
    inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    options = {"stdin": subprocess.DEVNULL if input is None else subprocess.PIPE,
               "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
               "env": {**inherited, **{name: str(value) for name, value in (env or {}).items()}},
               **({"encoding": "utf-8", "errors": "surrogateescape"} if text else {}), **popen}
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            stdout, stderr = process.communicate(input, timeout)
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if status is not None and process.returncode != status:
        if EMULATED and "failed, errno 8" in str(stderr):
            pytest.skip("this kernel cannot exec the guests' programs")
        pytest.fail(f"{shlex.join(map(os.fsdecode, command))}\n"
                    f"exited with {process.returncode}, not {status}\n"
                    f"stdout: {(stdout or '')[-2000:]}\nstderr: {(stderr or '')[-6000:]}")
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def valgrind(*arguments, tool="memcheck", **options):
    """Runs the built Valgrind: its options, then the guest and its arguments. See run()."""
    if (tool, MACHINE) == ("callgrind", "aarch64"):
        # There Callgrind misses the return of a call whose PLT stub it skips.
        arguments = "--skip-plt=no", *arguments
    can_use_cache = (tool in ("none", "memcheck", "jitreg")
                     and "--mode=bbv" not in arguments and "--mode=code" not in arguments)
    # Under a limit on the size of files, the cache would add a warning of its own.
    if TRANSLATION_CACHE and can_use_cache and "preexec_fn" not in options:
        arguments = f"--translation-cache={TRANSLATION_CACHE}", *arguments
    if EMULATED:
        _skip_unless_emulable(arguments)
    return run(BIN / "valgrind", "--command-line-only=yes", f"--tool={tool}", *arguments, **options)


def jitreg(*arguments, **options):
    """Runs the built reader. See run()."""
    return run(BIN / "jitreg", *arguments, **options)


@functools.lru_cache(maxsize=None)
def valgrind_version():
    """The built Valgrind's version, such as (3, 27, 1)."""
    return tuple(map(int, (BUILD / "valgrind/.jitreg/version").read_text().split(".")[:3]))


def need_program(name):
    """The path of a program on the PATH. Skips the test if there is none."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def in_namespace(*kinds):
    """What to put before a command. Skips the test where that is not allowed."""
    prefix = ["unshare", "--map-root-user", *kinds]
    if run(*prefix, "true", status=None).returncode:
        pytest.skip("cannot make a private namespace")
    return prefix


def _is_fresh(program, dependency_file):
    try:
        inputs = dependency_file.read_text().splitlines()
        return all(os.stat(path).st_mtime_ns < program.stat().st_mtime_ns for path in inputs)
    except FileNotFoundError:
        return False


@contextlib.contextmanager
def locked(directory):
    """Makes the directory, and keeps the other workers out of it."""
    directory.mkdir(parents=True, exist_ok=True)
    with open(directory / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.lru_cache(maxsize=None)
def _libc_flags():
    """The emulated root has no DWARF in the first place."""
    if EMULATED or os.environ.get("JITREG_SYSTEM_LIBC"):
        return []
    with locked(CACHE):
        return light_libc.linker_flags(CACHE)


def guest(source, *flags):
    """Compiles a C or C++ file, named from tests/guests, and returns the program's path.

    `flags` follow "-g -O0" and the source, so they may override, add sources or name libraries.
    The result is shared by all tests until a file that went into it changes: do not alter it.
    """
    source = GUESTS / source
    is_cxx = source.suffix in (".cc", ".cpp")
    compiler = os.environ.get("CXX", "g++") if is_cxx else os.environ.get("CC", "gcc")
    command = [*shlex.split(compiler), "-g", "-O0", "-Wall", "-pthread", f"-I{BUILD}/include",
               f"-I{GUESTS}", f"-I{ROOT}", str(source), *map(str, flags), *_libc_flags()]
    directory = CACHE / hashlib.sha256(repr(command).encode()).hexdigest()[:16]
    program, dependency_file = directory / source.stem, directory / "inputs.d"
    with locked(directory):
        if not _is_fresh(program, dependency_file):
            dependency_file.unlink(missing_ok=True)
            run(*command, "-o", program, cwd=GUESTS)
            rules = run(*command, "-MM", "-MT", "inputs", cwd=GUESTS).stdout
            inputs = [word for word in rules.split() if word not in ("inputs:", "\\")]
            dependency_file.write_text("\n".join(str(GUESTS / path) for path in inputs))
    return program
