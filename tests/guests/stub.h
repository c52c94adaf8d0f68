/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A tiny generated function that keeps a frame pointer and calls the function it is given. */
#ifndef TESTS_GUESTS_STUB_H
#define TESTS_GUESTS_STUB_H

#include <string.h>

typedef void (*Callee)(void);

#if defined(__x86_64__)
/* push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret */
static const unsigned char stub_code[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3};
#elif defined(__aarch64__)
/* stp x29,x30,[sp,-16]!; mov x29,sp; blr x0; ldp x29,x30,[sp],16; ret */
static const unsigned stub_code[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0};
#endif

#define STUB_RETURN (&stub_code[sizeof stub_code / sizeof *stub_code - 1])

static inline void stub_emit(char *at)
{
    memcpy(at, stub_code, sizeof stub_code);
    __builtin___clear_cache(at, at + sizeof stub_code);
}

#define STUB_CALL(at, callee) ((void (*)(Callee))(void *)(at))(callee)

#endif
