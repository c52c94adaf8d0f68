# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_origins.c."""

from typing import Iterator


def seeds() -> Iterator[bytes]:
    yield b"JS:*f /a/b.js:1:2\nJS:~ /a/b.js:2:9\nJS:^ /a/b.js:3:9\nFunction:~g file:///b.js:4"
    yield b"TRACE_1 m.lua:5\nTRACE-1$/a.php$7\nJIT$/a.php\nn n.py:5 [loop 1, bridge 1]"
    yield b"py::f:/a.py\n[JIT] q@/q.rb:3\njulia_r_12\nM$$Lambda$1/0x0800.run() [tier 3]"
