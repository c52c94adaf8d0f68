/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles a recursive function with libtcc, names it, and runs it. */
#include <libtcc.h>
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/jitreg.h>

static const char source[] = "int add(int a, int b) { return a + b; }\n"
                             "int fib(int n) { return n < 2 ? n : add(fib(n - 1), fib(n - 2)); }\n"
                             "void end(void) {}\n";

int main(void)
{
    TCCState *tcc = tcc_new();
    tcc_set_options(tcc, "-nostdlib");
    tcc_set_output_type(tcc, TCC_OUTPUT_MEMORY);
    if (tcc_compile_string(tcc, source) != 0 || tcc_relocate(tcc, TCC_RELOCATE_AUTO) != 0)
        return 1;
    const char *names[] = {"add", "fib", "end"};
    for (int i = 0; i < 2; i++)
        VALGRIND_JIT_REGISTER_MAP(names[i], tcc_get_symbol(tcc, names[i]),
                                  tcc_get_symbol(tcc, names[i + 1]));
    printf("%d\n", ((int (*)(int))tcc_get_symbol(tcc, "fib"))(10));
    tcc_delete(tcc);
    return 0;
}
