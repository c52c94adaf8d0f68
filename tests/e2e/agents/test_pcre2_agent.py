# SPDX-License-Identifier: GPL-2.0-or-later
"""pcre2.so, with the real PCRE2."""

import re

import pytest

from agents import AGENTS, SOURCES, generated, unnamed
from harness import guest, need_program, not_emulated, run
from tracing import record

pytestmark = [not_emulated(reason="PCRE2 is this machine's"),
              pytest.mark.skipif(not (AGENTS / "pcre2.so").exists(), reason="it was left out")]

AGENT = {"LD_PRELOAD": AGENTS / "pcre2.so"}
MODES = "pcre2:", "pcre2-partial-hard:", "pcre2-partial-soft:"


@pytest.mark.parametrize("bits, library", [
    (8, "-lpcre2-8"), (16, "-lpcre2-16"),
    pytest.param(32, "-lpcre2-32", marks=pytest.mark.full),
    pytest.param(8, "-l:libpcre2-8.a", marks=pytest.mark.full)])
def test_each_pattern_names_its_code(bits: int, library: str) -> None:
    """Each is freed before the next is compiled, so they share their addresses."""
    program = guest(SOURCES / "patterns.c", f"-DPCRE2_CODE_UNIT_WIDTH={bits}", library)
    patterns = [r"\d+ms", "la(z|d)y %s", "("]
    trace = record(program, *patterns, options=["-q"], env=AGENT)
    assert (trace.result.stdout, trace.result.stderr) == (run(program, *patterns).stdout, "")
    assert {name: trace.calls(name) for name in generated(trace)} == {
        mode + pattern: 45 for mode in MODES for pattern in patterns[:2]}
    assert unnamed(trace) == []


def test_long_patterns_are_cut_and_stay_apart() -> None:
    program = guest(SOURCES / "patterns.c", "-lpcre2-8")
    start = "a|" + "€" * 100
    trace = record(program, start + "b", start + "c", env=AGENT)
    names = [name for name in generated(trace) if name.startswith("pcre2:")]
    assert len(names) == 2
    assert all(re.fullmatch(r"pcre2:a\|€{66}\.\.\.#\w{8}", name) for name in names)


def test_grep() -> None:
    command = [need_program("grep"), "-P", r"b\d+"]
    trace = record(*command, input="a1\nb22\n", env=AGENT)
    assert trace.result.stdout == run(*command, input="a1\nb22\n", env=AGENT).stdout == "b22\n"
    assert list(generated(trace)) == [r"pcre2:b\d+"]
