# SPDX-License-Identifier: GPL-2.0-or-later
"""Drives tests/guests/names.c, and picks its generated frames out of Valgrind's output."""

import re

from harness import MACHINE, guest, valgrind

# How far into the stub its call's last byte lies, which is where a backtrace points.
CALL_OFFSET = {"x86_64": 5, "aarch64": 11}[MACHINE]


def play(script, *options, **keywords):
    """Runs a script, given as a string of words or as a list."""
    words = script.split() if isinstance(script, str) else script
    return valgrind("-q", *options, guest("names.c", "-ldl"), *words, **keywords)


def stub_frames(result):
    """The description of each frame that lies between a helper and the script's interpreter."""
    return re.findall(r"by 0x\w+: (?!do_)(.*)\n.*by 0x\w+: perform\b", result.stderr)


def stub_names(result):
    return [frame.removesuffix(" (in [jit])") for frame in stub_frames(result)]
