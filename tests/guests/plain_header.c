/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers a name the way that Mono does: through valgrind.h alone, under #ifdef. */
#include <valgrind/valgrind.h>

int main(void)
{
#if defined(VALGRIND_JIT_REGISTER_MAP) && defined(VALGRIND_JIT_UNREGISTER_MAP)
    static char code[8];
    VALGRIND_JIT_REGISTER_MAP("name", code, code + sizeof code);
    return VALGRIND_JIT_UNREGISTER_MAP(0, code) ? 0 : 1;
#else
    return 2;
#endif
}
