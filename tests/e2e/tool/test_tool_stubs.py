# SPDX-License-Identifier: GPL-2.0-or-later
"""The tool's calls go past PLT stubs, but only while that changes nothing."""

import re
import subprocess

import pytest

from harness import BIN, guest, need_program, run, valgrind
from tracing import amd64_only, record

pytestmark = amd64_only


def stubs(*flags):
    return guest("symbols/stubs.c", "-O2", "-fno-pic", "-no-pie", *flags)


@pytest.mark.parametrize("flags", ["-Wl,-z,lazy", "-Wl,-z,now", "-fcf-protection -Wl,-z,ibtplt"])
def test_a_stub_that_is_patched_and_discarded(flags):
    program = stubs(*flags.split())
    native = run(program, "patch").stdout
    trace = record(program, "patch")
    assert trace.result.stdout == native == "real\n" * 3 + "mock\n" * 3 + "real\n" * 3
    assert trace.calls("mock") == 3


def test_a_stub_that_is_patched_while_all_code_is_checked():
    trace = record(stubs(), "patch_silently", options=["--smc-check=all"])
    assert trace.result.stdout == run(stubs(), "patch_silently").stdout


def test_a_breakpoint_on_a_stub(tmp_path):
    """GDB attaches when the calls of the stub have run, and stops at each later one."""
    program, prefix = stubs("-Wl,-z,now"), f"--vgdb-prefix={tmp_path}/vgdb"
    with subprocess.Popen([BIN / "valgrind", "-q", "--tool=jitreg", "--vgdb-error=0", prefix,
                           program, "warm_twice"], stdout=subprocess.DEVNULL) as process:
        try:
            script = [f"target remote | {BIN}/vgdb {prefix} --wait=60 --pid={process.pid}",
                      "break warm", "continue", "continue", "delete",
                      "break *'getpagesize@plt'", "ignore 2 100", "continue", "info breakpoints"]
            output = run(need_program("gdb"), "-nx", "-batch",
                         *(f"--eval-command={command}" for command in script), program).stdout
        finally:
            process.kill()
    assert "breakpoint already hit 3 times" in output


def plugin(name):
    library = guest("plugin.c", "-shared", "-fPIC", f"-DNAME={name}")
    return guest("symbols/dependent.c", "-shared", "-fPIC", library)


def test_unloading_a_plugin_keeps_other_translations():
    def translations(rounds):
        log = valgrind("--stats=yes", stubs(), "reload", rounds, plugin("one"), plugin("two"),
                       tool="jitreg").stderr
        return int(re.search(r"transtab: new +([\d,]+)", log)[1].replace(",", ""))

    # The two libraries have some 50 blocks between them, and the dynamic linker over a thousand.
    assert translations(14) - translations(4) < 10 * 100


def test_a_library_that_takes_anothers_place_has_its_own_calls():
    trace = record(stubs(), "reload", 4, plugin("one"), plugin("two"))
    entries = [row["calls"] for row in trace.report["functions"] if row["name"] == "plugin_entry"]
    assert (entries, trace.calls("one"), trace.calls("two")) == ([2, 2], 2, 2)
