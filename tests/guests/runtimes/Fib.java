// SPDX-License-Identifier: GPL-2.0-or-later
public class Fib {
    static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    public static void main(String[] args) { System.out.println(fib(31)); }
}
