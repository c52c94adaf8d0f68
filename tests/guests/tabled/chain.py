# SPDX-License-Identifier: GPL-2.0-or-later
import ctypes
import sys


def inner(callee):
    return callee()


def outer(callee):
    return inner(callee)


outer(int)
# Their records push ours out of CPython's buffer.
for i in range(2600):
    eval(compile("0", f"{i:0900}", "eval"))
outer(ctypes.CDLL(sys.argv[1]).probe)
