/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles C at run time with libtcc, names it, and lets it read past a heap block. */
#include <libtcc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

static const char source[] = "int last(int *v, int n) { return v[n]; }\n"
                             "int twice_last(int *v, int n) { return 2 * last(v, n); }\n"
                             "void end(void) {}\n";

int main(void)
{
    TCCState *tcc = tcc_new();
    tcc_set_options(tcc, "-nostdlib");
    tcc_set_output_type(tcc, TCC_OUTPUT_MEMORY);
    if (tcc_compile_string(tcc, source) != 0)
        return 1;
    int size = tcc_relocate(tcc, NULL);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (tcc_relocate(tcc, memory) != 0)
        return 1;

    /* libtcc gives no sizes, but lays functions out in order. */
    const char *names[] = {"last", "twice_last", "end"};
    for (int i = 0; i < 2; i++)
        VALGRIND_JIT_REGISTER_MAP(names[i], tcc_get_symbol(tcc, names[i]),
                                  tcc_get_symbol(tcc, names[i + 1]));

    int (*twice_last)(int *, int) = (int (*)(int *, int))tcc_get_symbol(tcc, "twice_last");
    int *values = calloc(4, sizeof *values);
    values[3] = 21;
    printf("%d\n", twice_last(values, 3));
    twice_last(values, 4);
    free(values);
    tcc_delete(tcc);
    return 0;
}
