# SPDX-License-Identifier: GPL-2.0-or-later
"""Where the agents and their guests are, and what a trace says of generated code."""

from harness import BUILD, GUESTS
from tracing import Trace

AGENTS = BUILD / "libexec" / "jitreg"
SOURCES = GUESTS / "agents"


def generated(trace: Trace) -> dict[str, int]:
    """The instructions that each generated function with a name ran itself."""
    return {name: row["self"] for name, row in trace.functions.items()
            if row["object"] == "[jit]" and not name.startswith("0x")}


def unnamed(trace: Trace) -> list[str]:
    return [name for name in trace.functions if name.startswith("0x")]
