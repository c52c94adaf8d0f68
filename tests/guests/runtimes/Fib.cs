// SPDX-License-Identifier: GPL-2.0-or-later
class Fib {
    static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    static void Main() { System.Console.WriteLine(fib(29)); }
}
