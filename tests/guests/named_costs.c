/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes pairs of a name and a count. Each makes a generated function of that name and calls it so
 * often. Code whose name is "-" gets none, and after ">" the rest runs within the last function. */
#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

#include "stub.h"

enum {
    SLOT = 64
};

static char **next;
static char *code;

static void leaf(void)
{
}

static void perform(void)
{
    while (*next) {
        const char *name = *next++;
        long count = strtol(*next++, NULL, 10);
        char *start = code += SLOT;
        stub_emit(start);
        if (strcmp(name, "-") != 0)
            VALGRIND_JIT_REGISTER_MAP(name, start, start + sizeof stub_code);
        while (count--)
            STUB_CALL(start, leaf);
        if (*next && strcmp(*next, ">") == 0) {
            next++;
            STUB_CALL(start, perform);
        }
    }
}

int main(int argc, char **argv)
{
    code = mmap(NULL, (size_t)(argc + 1) * SLOT, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(code != MAP_FAILED);
    next = argv + 1;
    perform();
    return 0;
}
