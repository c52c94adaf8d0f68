/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A generated loop whose counts can be worked out by hand, with lines, inlining, data and cold
 * code. Usage: kernel SOURCE_FILE [NAME ROUNDS]...    Each pair is compiled anew at one address. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

typedef void Callee(void);
typedef void Kernel(int rounds, Callee *const *callees);

/* On arm64, labels that went through the GOT would all stand for the start of their section. */
#pragma GCC visibility push(hidden)
extern const char start[], head[], triple[], plus[], invoke[], latch[], cold[], end[];
#pragma GCC visibility pop

/* The multiplication runs in every fourth round, and the 40 additions never. */
#if defined(__x86_64__)
__asm__(".intel_syntax noprefix; .section .rodata\n"
        "start: push rbx; push r12; push r13; mov ebx, edi; mov r12, rsi; jmp 1f\n"
        "       .byte 0x48, 0xb8, 0x01\n"
        "head: 1: test bl, 3; jnz 2f\n"
        "triple: imul edx, ebx, 3\n"
        "plus: add r13d, edx\n"
        "invoke: 2: mov eax, ebx; and eax, 1; call [r12 + rax * 8]\n"
        "latch: dec ebx; jnz 1b\n"
        "cold: test r12, r12; jnz 3f; .rept 40; inc r13d; .endr\n"
        "3: pop r13; pop r12; pop rbx; ret\n"
        "end: .att_syntax; .text");
#else
__asm__(".section .rodata; .balign 4\n"
        "start: stp x29, x30, [sp, -32]!; mov x29, sp; stp x19, x20, [sp, 16]\n"
        "       mov w19, w0; mov x20, x1; b 1f\n"
        "       .byte 0xff, 0xff, 0xff, 0xff\n"
        "head: 1: tst w19, 3; b.ne 2f\n"
        "triple: mul w2, w19, w19\n"
        "plus: add w3, w3, w2\n"
        "invoke: 2: and w0, w19, 1; ldr x0, [x20, x0, lsl 3]; blr x0\n"
        "latch: subs w19, w19, 1; b.ne 1b\n"
        "cold: cmp x20, 0; b.ne 3f; .rept 40; add w3, w3, 1; .endr\n"
        "3: ldp x19, x20, [sp, 16]; nop; ldp x29, x30, [sp], 32; ret\n"
        "end: .text");
#endif

static void even(void)
{
}

static void odd(void)
{
}

#define AT(label) (code + ((label)-start))

static void compile(char *code, const char *name, const char *file)
{
    memcpy(code, start, (size_t)(end - start));
    __builtin___clear_cache(code, AT(end));
    VALGRIND_JIT_REGISTER_MAP(name, code, AT(end));
    VALGRIND_JIT_REGISTER_LINE(code, AT(head), file, 1);
    VALGRIND_JIT_REGISTER_LINE(AT(head), AT(triple), file, 2);
    VALGRIND_JIT_REGISTER_LINE(AT(triple), AT(plus), file, 7);
    VALGRIND_JIT_REGISTER_LINE(AT(plus), AT(invoke), file, 8);
    VALGRIND_JIT_REGISTER_LINE(AT(invoke), AT(latch), file, 4);
    VALGRIND_JIT_REGISTER_LINE(AT(latch), AT(cold), file, 5);
    VALGRIND_JIT_REGISTER_LINE(AT(cold), AT(end), file, 6);
    VALGRIND_JIT_REGISTER_INLINE(AT(triple), AT(invoke), "triple", file, 3);
    VALGRIND_JIT_REGISTER_INLINE(AT(plus), AT(invoke), "plus", file, 7);
}

int main(int argc, char **argv)
{
    static Callee *const callees[] = {even, odd};
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 2; i + 1 < argc; i += 2) {
        compile(code, argv[i], argv[1]);
        ((Kernel *)(void *)code)(atoi(argv[i + 1]), callees);
        VALGRIND_JIT_UNREGISTER_MAP(NULL, code);
    }
    return 0;
}
