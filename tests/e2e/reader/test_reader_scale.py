# SPDX-License-Identifier: GPL-2.0-or-later
"""The reader's memory does not grow with the number of events."""

import pytest

from harness import BIN, guest, jitreg, need_program, run
from subject import rows
from viewers import READERS

COMMANDS = ["info", "report", "report --by=object -N usleep", "replay", "tree", "dump",
            "backtrace -F fib", "backtrace --at=999999999999", "diff {}",
            "calls -F fib -n 10", "diff --first -F fib {}",
            *(f"export --format={kind}" for kind in READERS)]


def peak_kib(command, trace):
    result = run(need_program("time"), "-f", "%M", BIN / "jitreg", *command.format(trace).split(),
                 "-o", "/dev/null", trace, timeout=600)
    return int(result.stderr.splitlines()[-1])


@pytest.mark.parametrize("n, calls", [(27, 635621), pytest.param(37, 78176337,
                                                                 marks=pytest.mark.full)])
def test_memory_is_flat(n, calls, tmp_path):
    """One byte for each event would be more than the margin."""
    for name, size in ("small", 15), ("large", n):
        jitreg("record", "--clock=instr", "-o", name, guest("reader_subject.c"), "stub", size,
               timeout=600)
    assert rows("large")["fib"]["calls"] == calls
    growth = {command: peak_kib(command, "large") - peak_kib(command, "small")
              for command in COMMANDS}
    (tmp_path / "large").unlink()
    assert max(growth.values()) < 1024, growth
