/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes every request, and prints the answers: by the macros, or with -DFUNCTIONS by the library.
 */
#include <jitreg-client.h>
#include <stdio.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

#include "../stub.h"

#ifdef FUNCTIONS
#define ASK(macro, function, ...) printf("%s %d\n", #macro, function(__VA_ARGS__))
#define LEAVE jitreg_leave
#else
#define ASK(macro, function, ...) printf("%s %d\n", #macro, macro(__VA_ARGS__))
#define LEAVE JITREG_LEAVE
#endif

#define FUNCTION static __attribute__((noinline))

FUNCTION void leaf(void)
{
    __asm__ volatile("");
}

FUNCTION void show(void)
{
    VALGRIND_PRINTF_BACKTRACE("Here\n");
}

FUNCTION void name_code(char *code)
{
    static const unsigned no_frames[] = {0};
    const size_t size = sizeof stub_code;
    char *moved = code + 64;
    char *early = code + 128;

    stub_emit(code);
    ASK(VALGRIND_JIT_REGISTER_MAP, jitreg_register_map, "first", code, code + size);
    ASK(VALGRIND_JIT_REGISTER_LINE, jitreg_register_line, code, code + size, "a.src", 7);
    ASK(VALGRIND_JIT_REGISTER_INLINE, jitreg_register_inline, code, code + size, "in", "b.src", 3);
    ASK(VALGRIND_JIT_REGISTER_UNWIND, jitreg_register_unwind, no_frames, sizeof no_frames);
    stub_emit(moved);
    ASK(VALGRIND_JIT_MOVE_MAP, jitreg_move_map, code, moved);
    STUB_CALL(moved, show);
    ASK(VALGRIND_JIT_UNREGISTER_MAP, jitreg_unregister_map, NULL, moved);

    stub_emit(early);
    STUB_CALL(early, leaf);
    ASK(VALGRIND_JIT_REGISTER_LATE_MAP, jitreg_register_late_map, "late", early, early + size);
}

FUNCTION void ends_in_a_tail_call(void)
{
    ASK(JITREG_ENTER, jitreg_enter, "inner");
    leaf();
    LEAVE();
}

FUNCTION void steer(void)
{
    ASK(JITREG_STOP, jitreg_stop);
    leaf();
    ASK(JITREG_START, jitreg_start);
    ASK(JITREG_ENTER, jitreg_enter, "outer");
    ends_in_a_tail_call();
    ASK(JITREG_MARK, jitreg_mark, "mark");
    ASK(JITREG_BACKTRACE, jitreg_backtrace);
    ASK(JITREG_LEAVE, jitreg_leave);
    ASK(JITREG_SNAPSHOT, jitreg_snapshot, "label");
}

int main(void)
{
    name_code(
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    steer();
    return 0;
}
