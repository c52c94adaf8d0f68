# SPDX-License-Identifier: GPL-2.0-or-later
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


print(fib(23))
