# SPDX-License-Identifier: GPL-2.0-or-later
"""Greenlets that each run under a C function of their own, and call another of their own."""

import functools
import os

from greenlet import getcurrent, greenlet

ROUNDS = 20
hub = getcurrent()


def red_step(*_):
    hub.switch()
    return os.getppid()


def blue_step(*_):
    hub.switch()
    return os.getpgrp()


def green_step(*_):
    blue.switch()
    return os.getsid(0)


red = greenlet(lambda: functools.reduce(red_step, range(ROUNDS + 1)))
blue = greenlet(lambda: sorted(range(2 * ROUNDS), key=blue_step))
green = greenlet(lambda: max(range(ROUNDS), key=green_step))
turns = 0
while not (red.dead and blue.dead and green.dead):
    for each in red, green, blue:
        each.switch()
        os.getpgid(0)
        turns += 1
print(turns)
