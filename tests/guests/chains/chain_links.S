/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The links of chain.c that C cannot express. Each is given the rest of the chain. */

.macro piece name
    .pushsection .rodata
9:  .asciz "\name"
    .section .data.rel.ro, "aw"
    .quad 9b, elf_\name, .Lend_\name
    .popsection
    .type elf_\name, %function
elf_\name:
.endm

.macro end name
.Lend_\name:
    .size elf_\name, . - elf_\name
.endm

    .section .data.rel.ro, "aw"
    .balign 8
    .globl pieces
pieces:
    .text
    .globl c_jump
    .type c_jump, %function

#if defined(__x86_64__)
#include "chain_links_amd64.S"
#elif defined(__aarch64__)
#include "chain_links_arm64.S"
#endif

    .section .data.rel.ro, "aw"
    .quad 0
    .section .note.GNU-stack, "", %progbits
