# SPDX-License-Identifier: GPL-2.0-or-later
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
println(fib(30))
