# SPDX-License-Identifier: GPL-2.0-or-later
"""Seeded random programs that write down their own true sequence of entries and exits."""

import os
import random
from pathlib import Path

import pytest

from harness import guest
from tracing import record

FUNCTIONS = 12

PRELUDE = r"""
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#define INLINED __attribute__((always_inline)) static inline
static char log_text[1 << 20], *log_end = log_text;
static int open_calls[4096], depth, fuel = 3000, catch_depth;
static unsigned state = %d;
static sigjmp_buf *catcher;
static void (*volatile table[%d])(int);
INLINED unsigned pick(unsigned n)
{ state = state * 1664525 + 1013904223; return (state >> 16) %% n; }
INLINED void enter(int f) { *log_end++ = 'A' + f; open_calls[depth++] = f; }
INLINED void leave(void) { *log_end++ = 'a' + open_calls[--depth]; }
INLINED int may(void) { return depth < 30 && fuel > 0 && pick(3) && fuel--; }
"""

STEPS = [
    "if (may()) f{n}(0);",
    "if (may()) f{n}(0);",
    "if (may()) table[pick({count})](0);",
    "if (may()) {{ leave(); return f{n}(0); }}",
    "if (may()) {{ int k = pick({count}); leave(); return table[k](0); }}",
    "if (may()) signal_to(f{n}, {flag});",
    "if (catcher && !pick(9)) {{ while (depth > catch_depth) leave(); siglongjmp(*catcher, 1); }}",
    "switch (pick(6)) {{ case 0: state += 3; break; case 1: state ^= 9; break; case 2: state *= 5;"
    " break; case 3: state -= 7; break; case 4: if (may()) f{n}(0); }}",
]

SIGNAL_TO = """
#define signal_to(f, flag) do { static struct sigaction action = {.sa_handler = f, \\
    .sa_flags = SA_NODEFER | flag}; sigaction(SIGUSR1, &action, 0); \\
    __asm__("" ::: "memory"); raise(SIGUSR1); __asm__("" ::: "memory"); } while (0)
"""

# The compiler makes no tail calls in a function with setjmp or an array of variable size.
FRAME_STEPS = [
    "if (may()) {{ sigjmp_buf here, *volatile outer = catcher; volatile int was = catch_depth;"
    " if (!sigsetjmp(here, 0)) {{ catcher = &here; catch_depth = depth; f{n}(0); }}"
    " catcher = outer; catch_depth = was; }}",
    "if (may()) {{ volatile char array[1 + pick(300)]; array[0] = 0;"
    " f{n}(array[0]); array[0]++; }}",
]


def write_program(seed):
    choose = random.Random(seed)
    lines = [PRELUDE % (seed, FUNCTIONS), SIGNAL_TO]
    lines += [f"__attribute__((noipa)) static void f{n}(int);" for n in range(FUNCTIONS)]
    for n in range(FUNCTIONS):
        steps = STEPS if n % 3 else FRAME_STEPS + [s for s in STEPS if "return" not in s]
        # A function that jumps to its own start is a loop, and no tool could tell.
        others = [other for other in range(FUNCTIONS) if other != n]
        body = [choose.choice(steps).format(n=choose.choice(others), count=FUNCTIONS,
                                            flag=choose.choice(["0", "SA_ONSTACK"]))
                .replace("int k = pick(", f"int k = ({n + 1} + pick(")
                .replace(f"{FUNCTIONS}); leave()", f"{FUNCTIONS - 1})) % {FUNCTIONS}; leave()")
                for _ in range(5)]
        lines.append(f"static void f{n}(int unused) {{ enter({n}); {' '.join(body)} leave(); }}")
    fill = " ".join(f"table[{n}] = f{n};" for n in range(FUNCTIONS))
    lines.append("int main(void) { static char room[1 << 20];"
                 " sigaltstack(&(stack_t){room, 0, sizeof room}, 0);"
                 f" {fill} while (fuel > 0) table[pick({FUNCTIONS})](0); puts(log_text); }}")
    Path("random.c").write_text("\n".join(lines))
    return Path("random.c").resolve()


@pytest.mark.parametrize("seed", range(6))
def test_trace_equals_the_programs_own_log(seed):
    program = guest(write_program(seed), "-O2", "-w", "-U_FORTIFY_SOURCE")
    trace = record(program, options=["--max-depth=100000"] if seed % 2 else [])
    seen = "".join(chr(ord("A" if event.kind == "enter" else "a") + int(event.name[1:]))
                   for event in trace.events()
                   if event.kind in ("enter", "exit") and event.name[1:].isdigit())
    assert len(seen) > 6000
    logged = trace.result.stdout.strip()
    same = len(os.path.commonprefix([seen, logged]))
    around = slice(max(same - 30, 0), same + 30)
    assert seen[around] == logged[around]
