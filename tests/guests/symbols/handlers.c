/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An interpreter that is one ELF function, and writes a map of its two handlers to "map". It runs
 * them once before that, and twice after. */
#include <stdio.h>
#include <valgrind/valgrind.h>

static volatile int effect;

__attribute__((noipa)) static void trace(void)
{
    VALGRIND_PRINTF_BACKTRACE("trace\n");
}

__attribute__((noipa)) static void interpret(FILE *map)
{
    if (map) {
        fprintf(map, "%lx %lx op_add\n", (long)&&add, (long)(&&print - &&add));
        fprintf(map, "%lx %lx op_print\n", (long)&&print, (long)(&&done - &&print));
        fclose(map);
        return;
    }
    goto *&&add;
add:
    effect = effect + 1;
print:
    trace();
    effect = 0;
done:
    effect = 1;
}

int main(void)
{
    interpret(NULL);
    interpret(fopen("map", "w"));
    interpret(NULL);
    interpret(NULL);
    return 0;
}
