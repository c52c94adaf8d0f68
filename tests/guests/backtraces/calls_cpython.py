# SPDX-License-Identifier: GPL-2.0-or-later
import ctypes


def inner():
    return ctypes.CDLL("./helper.so").helper(1)


def outer():
    return inner()


outer()
