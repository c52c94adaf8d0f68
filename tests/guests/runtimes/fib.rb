# SPDX-License-Identifier: GPL-2.0-or-later
def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
puts fib(29)
