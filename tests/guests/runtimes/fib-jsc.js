// SPDX-License-Identifier: GPL-2.0-or-later
function fib(n) {
    if (n < 2)
        return n;
    const first = fib(n - 1);
    const second = fib(n - 2);
    return first + second;
}

// Another thread writes the dump, and nothing waits for it at exit.
if (globalThis.Bun) {
    console.log(fib(29));
    Bun.sleepSync(1000);
} else {
    print(fib(29));
    sleepSeconds(1);
}
