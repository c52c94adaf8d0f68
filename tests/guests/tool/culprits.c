/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Programs whose cost lies where a careless reading of their recording would not look. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "../scenario.h"
#include "../stub.h"

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION void naps(void)
{
    for (int i = 0; i < 100; i++)
        usleep(1000);
    WORK();
}

FUNCTION void request(void)
{
    for (int i = 0; i < 20000; i++)
        leaf();
    WORK();
}

FUNCTION void *idle(void *unused)
{
    return unused;
}

FUNCTION void long_call(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
    request();
    WORK();
}

FUNCTION void callee(int rounds)
{
    for (int i = 0; i < rounds; i++)
        WORK();
}

FUNCTION void two_calls(void)
{
    WORK();
    callee(1000); /* the short call */
    callee(3000); /* the long call */
    WORK();
}

FUNCTION void heavy(void)
{
    callee(1000);
    WORK();
}

INLINED char *new_code(void)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int offset = 0; offset < 4096; offset += 64)
        stub_emit(code + offset);
    return code;
}

FUNCTION void from_generated_code(void)
{
    char *code = new_code();
    VALGRIND_JIT_REGISTER_MAP("script", code, code + sizeof stub_code);
    VALGRIND_JIT_REGISTER_LINE(code, code + 4, "a.src", 1);
    VALGRIND_JIT_REGISTER_LINE(code + 4, code + sizeof stub_code, "a.src", 2);
    STUB_CALL(code, heavy);
}

/* Its argument orders three steps: n gives the names, l the lines, and r runs the code. */
FUNCTION void positions(void)
{
    static const struct {
        const char *name;
        int lines[2]; /* given in turn; 0 for none */
    } bodies[] = {{"single", {10}}, {"agreed", {20}},    {"agreed", {20}},
                  {"split", {30}},  {"split", {31}},     {"half", {0}},
                  {"half", {40}},   {"mended", {1, 50}}, {"none", {0}}};
    char *code = new_code();
    for (const char *step = arguments[2]; *step; step++) {
        for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
            char *start = code + 64 * i;
            char *end = start + sizeof stub_code;
            if (*step == 'n')
                VALGRIND_JIT_REGISTER_LATE_MAP(bodies[i].name, start, end);
            for (int j = 0; *step == 'l' && j < 2 && bodies[i].lines[j]; j++)
                VALGRIND_JIT_REGISTER_LINE(start, end, "a.src", bodies[i].lines[j]);
            if (*step == 'r')
                STUB_CALL(start, leaf);
        }
        if (*step == 'r')
            JITREG_SNAPSHOT("");
    }
}

MAIN(SCENARIO(naps), SCENARIO(long_call), SCENARIO(two_calls), SCENARIO(from_generated_code),
     SCENARIO(positions))
