/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Changes what a call or a return leads to, after Valgrind has translated and linked it. amd64. */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include "../scenario.h"

#ifdef __x86_64__

/* push %rax; call *%rdi; pop %rcx; jmp over 62 bytes; and there: mov $0, %eax; ret */
enum {
    TAIL = 68
};
static const uint8_t head[] = {0x50, 0xFF, 0xD7, 0x59, 0xEB, TAIL - 6};
static const uint8_t tail[] = {0xB8, 0, 0, 0, 0, 0xC3};
static uint8_t *code;

FUNCTION void rewrite(void)
{
    if (++effect % 3)
        return;
    code[TAIL + 1] = (uint8_t)effect;
    VALGRIND_DISCARD_TRANSLATIONS(code, TAIL + sizeof tail);
}

FUNCTION void under_a_call(void)
{
    code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, head, sizeof head);
    memcpy(code + TAIL, tail, sizeof tail);
    for (int i = 0; i < 9; i++)
        printf("%d", ((int (*)(void (*)(void)))code)(rewrite));
}

FUNCTION pid_t hook(void)
{
    return 0;
}

FUNCTION void ask(void)
{
    putchar(getppid() ? 'r' : 'h');
    WORK();
}

/* Needs -z norelro. */
FUNCTION void linker_slot(void)
{
    uint8_t *stub;
    __asm__("lea getppid@PLT(%%rip), %0" : "=r"(stub));
    while (stub[0] != 0xFF || stub[1] != 0x25)
        stub++;
    int32_t offset;
    memcpy(&offset, stub + 2, sizeof offset);
    void *volatile *slot = (void **)(stub + 6 + offset);
    for (int i = 0; i < 3; i++)
        ask();
    void *real = *slot;
    *slot = (void *)hook;
    ask();
    *slot = real;
    ask();
    WORK();
}

MAIN(SCENARIO(under_a_call), SCENARIO(linker_slot))

#endif
