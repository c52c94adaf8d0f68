# SPDX-License-Identifier: GPL-2.0-or-later
"""The note at exit about unnamed code is given only when it is true, with advice that fits."""

import re
import shutil
from pathlib import Path

import pytest

from harness import guest, need_program, not_emulated, valgrind
from publishing import MAP, publish

NOTE = "Generated code ran without a name"


def unnamed(*arguments):
    return valgrind(guest("symbols/unnamed.c"), *arguments, tool="none").stderr


@pytest.mark.parametrize("way", ["fixed", "remap", "unmap"])
def test_text_on_huge_pages_is_not_generated(way):
    assert NOTE not in unnamed("huge_pages", way)


def run_checking_code(*command, **keywords):
    """Fails unless some generated code ran: Valgrind checks only that for changes."""
    result = valgrind("--stats=yes", *command, tool="none", **keywords)
    assert not re.search(r"transtab: new .*\[0 scs\]", result.stderr)
    return result


@not_emulated(reason="only amd64 checks code")
def test_grep_with_pcre():
    result = run_checking_code(need_program("grep"), "-P", r"b\d+", input="a1\nb22\n")
    assert result.stdout == "b22\n" and NOTE not in result.stderr


@pytest.mark.full
@not_emulated(reason="only amd64 checks code")
def test_cpython_with_a_callback():
    script = "import ctypes; print(ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 7)())"
    result = run_checking_code("/usr/bin/python3", "-S", "-c", script)
    assert result.stdout == "7\n" and NOTE not in result.stderr


@pytest.mark.parametrize("name", ["libjvm.so", "libpython3.11.so", "libpcre2-8.so"])
def test_a_runtime_that_is_only_loaded_gives_no_advice(name):
    shutil.copy(guest("plugin.c", "-shared", "-fPIC"), name)
    assert "use <valgrind/jitreg.h>" in unnamed("beside", Path(name).resolve()).partition(NOTE)[2]


def test_no_flag_is_advised_when_the_names_were_turned_away():
    def advice(*script, **keywords):
        return publish(*script, "trace", 0, **keywords).stderr.partition(NOTE)[2]

    assert "turn it on" in advice()
    assert "turn it on" not in advice("create", MAP, "write", "oops\n")
    assert "Leave out --jit-sources" in advice(options=["--jit-sources=requests"])
