/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls assembly whose symbols have no size, and then a function that has no symbol. */
#if defined(__x86_64__)
#define JUMP "jmp "
#else
#define JUMP "b "
#endif

void typed(void);
void untyped(void);
void described(void);
extern void (*const nameless)(void);

__asm__(".pushsection .text\n"
        ".globl typed, untyped, described, nameless\n"
        ".type typed, %function\n"
        "alias: typed: nop\n" JUMP "typed.next\n"
        "typed.next: nop\n nop\n ret\n"
        "untyped: nop\n" JUMP "private\n"
        "private: nop\n ret\n"
        "described: .cfi_startproc\n nop\n" JUMP "loop\n"
        "loop: nop\n ret\n .cfi_endproc\n"
        "1: .cfi_startproc\n ret\n .cfi_endproc\n"
        ".data\n .p2align 3\n"
        "nameless: .quad 1b\n"
        ".popsection");

int main(void)
{
    typed();
    untyped();
    described();
    nameless();
    return 0;
}
