/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a timeline viewer finds hard: deep calls, and many instants at one time. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <valgrind/jitreg.h>

#include "../scenario.h"

FUNCTION void descend(int depth) // NOLINT(misc-no-recursion)
{
    if (depth)
        descend(depth - 1);
    else
        JITREG_MARK("bottom");
    WORK();
}

FUNCTION void afterwards(void)
{
    WORK();
}

FUNCTION void deep(void)
{
    descend(600);
    afterwards();
    WORK();
}

/* The tool reads the whole map at once. */
FUNCTION void many_names(void)
{
    char *code = mmap(NULL, 1 << 16, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    static char text[1 << 16];
    int size = 0;
    for (size_t i = 0; i < 600; i++)
        size += sprintf(text + size, "%lx 10 stub%zu\n", (unsigned long)(code + 16 * i), i);
    FILE *map = fopen("names.map", "w");
    fputs(text, map);
    fclose(map);
}

MAIN(SCENARIO(deep), SCENARIO(many_names))
