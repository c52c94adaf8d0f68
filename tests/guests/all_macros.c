/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Uses every macro as a statement and as an expression, in C89 that is also C++. */
#include <stddef.h>
#include <stdio.h>
#include <valgrind/jitreg.h>

int main(int argc, char **argv)
{
    static char code[32];
    const char *name = argv[0];
    int accepted = 0;

    if (argc > 1)
        VALGRIND_JIT_UNREGISTER_MAP(name, code);
    else
        VALGRIND_JIT_REGISTER_MAP(name, code, code + 8);
    if (argc > 1) {
        VALGRIND_JIT_REGISTER_LATE_MAP(name, code, code + 8);
        VALGRIND_JIT_MOVE_MAP(code, code + 8);
        VALGRIND_JIT_REGISTER_LINE(code, code + 4, "file", 1);
        VALGRIND_JIT_REGISTER_INLINE(code, code + 4, name, "file", 1);
        VALGRIND_JIT_REGISTER_UNWIND(code, sizeof code);
        JITREG_START();
        JITREG_STOP();
        JITREG_MARK("mark");
        JITREG_BACKTRACE();
        JITREG_ENTER(name);
        JITREG_LEAVE();
        JITREG_SNAPSHOT(NULL);
    }
    accepted += VALGRIND_JIT_MOVE_MAP(code, code + 16);
    accepted += VALGRIND_JIT_UNREGISTER_MAP(NULL, code + 16);
    printf("%d\n", accepted);
    return 0;
}
