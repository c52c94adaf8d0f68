/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pieces of machine code, right and wrong, that a guest copies as a JIT would. Each is a function
 * of one argument, which is most often an address to go to. */
#ifndef CHECKS_CODE_H
#define CHECKS_CODE_H

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

#if defined(__x86_64__)
#define EITHER(amd64, arm64) amd64
#else
#define EITHER(amd64, arm64) arm64
#endif

#define PIECE(name, amd64, arm64)                                                                  \
    extern const char(name)[], name##_end[];                                                       \
    __asm__(".pushsection .rodata\n.balign 4\n.globl " #name ", " #name "_end\n" #name             \
            ":\n" EITHER(amd64, arm64) "\n" #name "_end:\n.popsection")

#define ENTER "stp x29, x30, [sp, -16]!;"
#define LEAVE "ldp x29, x30, [sp], 16;"

PIECE(one, "mov $1, %eax; ret", "mov x0, 1; ret");
PIECE(two, "mov $2, %eax; ret", "mov x0, 2; ret");
PIECE(calls, "push %rax; call *%rdi; pop %rcx; ret", ENTER "blr x0;" LEAVE "ret");
PIECE(calls_too, "push %rcx; call *%rdi; pop %rcx; ret",
      "stp x29, x30, [sp, -32]!; blr x0; ldp x29, x30, [sp], 32; ret");
PIECE(jumps, "jmp *%rdi", "br x0");
PIECE(hops, "jmp 1f; ud2; 1: jmp 2f; ud2; 2: jmp *%rdi", "b 1f; udf 0; 1: b 2f; udf 0; 2: br x0");
PIECE(smashes, "mov %rdi, (%rsp); ret", "mov x30, x0; ret");
PIECE(loads, "mov (%rdi), %rax; ret", "ldr x0, [x0]; ret");
PIECE(slides, "nop; nop; nop; nop", "nop");
PIECE(preserves, "push %rbx; mov $7, %ebx; call *%rdi; pop %rbx; ret",
      "stp x19, x30, [sp, -16]!; mov x19, 7; blr x0; ldp x19, x30, [sp], 16; ret");
PIECE(clobbers, "mov $0x77, %r12d; ret", "mov x20, 0x77; ret");
PIECE(clobbers_other, "std; ret", "fmov d8, xzr; ret");
PIECE(shifts, "ret $16", "add sp, sp, 16; ret");
PIECE(misaligns, "call *%rdi; ret", ENTER "sub sp, sp, 8; blr x0; add sp, sp, 8;" LEAVE "ret");
PIECE(misaligns_to_next,
      "call 1f; ret; 1:", ENTER "sub sp, sp, 8; bl 1f; add sp, sp, 8;" LEAVE "ret; 1:");

typedef long Code(void *argument);

enum {
    ROOM = 1 << 16
};

static inline char *new_memory(void)
{
    char *memory =
        mmap(NULL, ROOM, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        abort();
    return memory;
}

/* With a NULL name, the code is not registered. */
static inline char *put(char *to, const char *name, const char *start, const char *end)
{
    memcpy(to, start, end - start);
    __builtin___clear_cache(to, to + (end - start));
    if (name) {
        VALGRIND_JIT_REGISTER_MAP(name, to, to + (end - start));
        VALGRIND_JIT_REGISTER_LINE(to, to + (end - start), "source.x", 7);
    }
    return to;
}

#define PUT(to, name, piece) put(to, name, piece, piece##_end)
#define SIZE(piece) (piece##_end - (piece))
#define MAKE(piece) PUT(new_memory(), "gen_" #piece, piece)

/* Calls `code` with known values in two callee-saved registers, and survives whatever it does to
 * them, to the stack pointer and to the direction flag. */
long shielded(void *argument, void *code);
__asm__(".text\n.globl shielded\n.type shielded, %function\nshielded:\n.cfi_startproc\n" EITHER(
    "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16; mov %rsp, %rbp;"
    ".cfi_def_cfa_register rbp; push %r12; sub $40, %rsp; mov $0x55, %r12d; call *%rsi;"
    "cld; mov -8(%rbp), %r12; leave; .cfi_def_cfa rsp, 8; ret",
    "stp x29, x30, [sp, -32]!; .cfi_def_cfa_offset 32; .cfi_offset x29, -32; .cfi_offset x30, -24;"
    "mov x29, sp; .cfi_def_cfa_register x29; str x20, [sp, 16]; str d8, [sp, 24]; sub sp, sp, 32;"
    "mov x20, 0x55; fmov d8, x20; blr x1; mov sp, x29; ldr x20, [sp, 16]; ldr d8, [sp, 24];"
    "ldp x29, x30, [sp], 32; .cfi_def_cfa sp, 0; ret") "\n.cfi_endproc\n.size shielded, "
                                                       ".-shielded");

/* Compiled code that passes its call on. */
long tail_calls(void *code);
__asm__(
    ".text\n.globl tail_calls\n.type tail_calls, %function\ntail_calls:\n.cfi_startproc\n" EITHER(
        "jmp *%rdi", "br x0") "\n.cfi_endproc\n.size tail_calls, .-tail_calls");

#endif
