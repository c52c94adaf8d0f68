/* SPDX-License-Identifier: GPL-2.0-or-later */
/* callbacks ROUNDS: qsort with a comparison that libtcc has compiled, so that nearly every call
 * crosses between compiled and generated code. */
#include <libtcc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 100000
};

typedef int Comparison(const void *left, const void *right);

static const char source[] = "int compare(int *a, int *b) { return (*a > *b) - (*a < *b); }";

int main(int argc, char **argv)
{
    static int numbers[COUNT];
    TCCState *tcc = tcc_new();
    tcc_set_options(tcc, "-nostdlib");
    tcc_set_output_type(tcc, TCC_OUTPUT_MEMORY);
    if (argc != 2 || tcc_compile_string(tcc, source) != 0 ||
        tcc_relocate(tcc, TCC_RELOCATE_AUTO) != 0)
        return 1;
    Comparison *compare = (Comparison *)tcc_get_symbol(tcc, "compare");
    unsigned state = 1;
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
        for (int i = 0; i < COUNT; i++)
            numbers[i] = (int)((state = state * 1664525 + 1013904223) >> 8);
        qsort(numbers, COUNT, sizeof *numbers, compare);
    }
    printf("%d\n", numbers[COUNT / 2]);
    tcc_delete(tcc);
    return 0;
}
