// SPDX-License-Identifier: GPL-2.0-or-later
// No bug: a hot method, an exception, a thread and garbage.
using System;
using System.Threading;

class Correct {
    static int Fib(int n) { return n < 2 ? n : Fib(n - 1) + Fib(n - 2); }

    static void Main() {
        var kept = new string[100];
        var thread = new Thread(() => {
            for (int i = 0; i < 4000; i++)
                kept[i % 100] = new string('x', i);
        });
        thread.Start();
        thread.Join();
        GC.Collect();
        try {
            throw new ArgumentException();
        } catch (ArgumentException) {
            Console.WriteLine("{0} {1}", Fib(20), kept[99].Length);
        }
    }
}
