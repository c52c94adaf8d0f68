# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual's commands for the checks find the demo's bugs, and print what the page shows."""

import re
import shlex
import shutil
from typing import List

import pytest

from harness import BUILD, MACHINE, ROOT, valgrind

PAGE = (ROOT / "docs/bugs.md").read_text()
HEADLINES = {"stale": "Call of retired code: square", "clobber": "changed: answer",
             "misalign": "misaligned stack: distance", "wild": "Generated code jumped to"}


def comparable(text: str) -> List[str]:
    """Addresses, and the lines and clones of C functions, depend on the compiler."""
    varying = r"^==\d+== ?|0x\w+|\.(constprop|isra)\.\d+|(?<=\.c):\d+"
    return re.sub(varying, "", text, flags=re.M).strip().splitlines()


@pytest.mark.parametrize("bug", HEADLINES)
def test_one_command_finds_the_bug(bug):
    shutil.copy(BUILD / "minijit", ".")
    shutil.copy(ROOT / "docs/examples/minijit/bugs.mini", ".")
    command, shown = re.search(rf"^\$ valgrind (.*--bug={bug} .*)\n([^`]*)```", PAGE, re.M).groups()
    printed = valgrind(*shlex.split(command), status=-11 if bug == "wild" else 0).stderr
    assert printed.count(HEADLINES[bug]) == 1
    if MACHINE == "x86_64":
        printed = "\n".join(comparable(printed))
        for part in shown.split("...\n"):
            assert "\n".join(comparable(part)) in printed
