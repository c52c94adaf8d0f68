/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads and edits the signal context of a random amd64 program that has trapped. */
#define _GNU_SOURCE
#include <signal.h>

#include "program.h"
#include "x86_64.h"
#include "x86_64_encoding.h"

#if defined(__x86_64__)

uintptr_t context_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static const Place *place_of(const ucontext_t *context)
{
    uintptr_t offset = context_pc(context) - program.runs_at;
    if (offset >= PAGE)
        offset = (uintptr_t)context->uc_mcontext.gregs[REG_R14] - program.runs_at;
    return &program.places[offset];
}

void observe_context(const ucontext_t *context)
{
    const mcontext_t *machine = &context->uc_mcontext;
    for (int i = REG_R8; i <= REG_RSP; i++)
        observe("register", i, (uint64_t)machine->gregs[i]);
    observe("flags", 0,
            (uint64_t)machine->gregs[REG_EFL] & (place_of(context)->defined_flags | DF));
    observe("x87 tags", 0, machine->fpregs->ftw);
    observe_bytes("xmm", machine->fpregs->_xmm, sizeof machine->fpregs->_xmm);
}

void skip_and_edit(int signal, ucontext_t *context)
{
    static const int editable[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSI, REG_R8};
    greg_t *registers = context->uc_mcontext.gregs;
    if (context_pc(context) - program.runs_at >= PAGE)
        registers[REG_RIP] = registers[REG_R14];
    else if (signal != SIGTRAP) /* which comes after its instruction */
        registers[REG_RIP] = (greg_t)program.runs_at + place_of(context)->next;
    if (one_in(3))
        registers[editable[below(6)]] = (greg_t)random_value();
    if (one_in(4))
        registers[REG_EFL] ^= (greg_t)(random_word() & ALL);
    if (one_in(4))
        context->uc_mcontext.fpregs->_xmm[below(pool)].element[below(4)] = (uint32_t)random_word();
}

#endif
