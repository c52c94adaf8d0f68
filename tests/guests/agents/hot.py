# SPDX-License-Identifier: GPL-2.0-or-later
"""A loop with a bridge, and another loop in a forked child. For PyPy."""
import posix

import __pypy__


def in_parent(count: int) -> int:
    total = 0
    for i in range(count):
        total += 1 if i % 3 else i
    return total


def in_child(count: int) -> int:
    while count > 5:
        count -= 1
    return count


print(in_parent(300000), b"PYPYLOG" in posix.environ, flush=True)
__pypy__.debug_print("a message")
if posix.fork():
    posix.wait()
else:
    print(in_child(100000))
