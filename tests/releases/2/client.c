/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Uses every macro of release 0.2.0, and prints whether each was accepted. */
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

#include "tests/guests/stub.h"

#ifdef __x86_64__
#define FP 6
#define RETURN 16
#else
#define FP 29
#define RETURN 30
#endif

/* One CIE that describes a frame-pointer frame, and one FDE. */
static struct {
    uint32_t cie_size, cie_id;
    uint8_t cie[16];
    uint32_t fde_size, cie_distance;
    uint64_t start, size, terminator;
} unwind = {20, 0, {1, 0, 1, 0x78, RETURN, 0x0C, FP, 16, 0x80 | RETURN, 1, 0x80 | FP, 2}, 20, 28, 0,
            32, 0};

static int accepted[13];
static volatile int sum;

static void helper(void)
{
    accepted[8] = JITREG_ENTER("logical");
    for (int i = 0; i < 1000; i++)
        sum = sum + i;
    accepted[9] = JITREG_MARK("mark");
    accepted[10] = JITREG_BACKTRACE();
    accepted[11] = JITREG_LEAVE();
    VALGRIND_PRINTF_BACKTRACE("here\n");
}

int main(void)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stub_emit(code + 64);
    unwind.start = (uintptr_t)code;
    accepted[0] = VALGRIND_JIT_REGISTER_MAP("generated", code, code + 32);
    accepted[1] = VALGRIND_JIT_REGISTER_LINE(code, code + 32, "script", 7);
    accepted[2] = VALGRIND_JIT_REGISTER_UNWIND(&unwind, sizeof unwind);
    accepted[5] = VALGRIND_JIT_REGISTER_INLINE(code, code + 1, "inlined", "script", 3);
    accepted[6] = VALGRIND_JIT_REGISTER_LATE_MAP("late", code + 128, code + 160);
    accepted[3] = VALGRIND_JIT_MOVE_MAP(code, code + 64);
    accepted[7] = JITREG_START();
    STUB_CALL(code + 64, helper);
    accepted[12] = JITREG_STOP() && JITREG_SNAPSHOT("snapshot");
    accepted[4] = VALGRIND_JIT_UNREGISTER_MAP(NULL, code + 64);
    for (size_t i = 0; i < sizeof accepted / sizeof *accepted; i++)
        printf("%d", accepted[i]);
    return 0;
}
