# SPDX-License-Identifier: GPL-2.0-or-later
"""No bug: a hot function, sorting, big numbers and garbage."""


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


words = sorted(f"word {i * 7919 % 1000}" for i in range(5000))
print(fib(20), len({word: [word] * 200 for word in words}), 7 ** 200 % 1000)
