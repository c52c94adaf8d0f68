/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/checks/abi.h"

#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_machine.h"
#include "pub_core_mallocfree.h"
#include "pub_core_threadstate.h"

#include "jitreg/base/map.h"
#include "jitreg/core/checks/findings.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/step.h"

#define ABI_REGISTER(name, field)                                                                  \
    {                                                                                              \
        name, offsetof(VexGuestArchState, guest_##field)                                           \
    }

/* What a function must preserve, besides the stack pointer. Each is 64 bits. */
static const struct {
    const HChar *name;
    SizeT offset;
} abi_registers[] = {
#if defined(VGP_amd64_linux)
    ABI_REGISTER("rbp", RBP),
    ABI_REGISTER("rbx", RBX),
    ABI_REGISTER("r12", R12),
    ABI_REGISTER("r13", R13),
    ABI_REGISTER("r14", R14),
    ABI_REGISTER("r15", R15),
    ABI_REGISTER("the direction flag", DFLAG),
#elif defined(VGP_arm64_linux)
    ABI_REGISTER("x29", X29), ABI_REGISTER("x19", X19), ABI_REGISTER("x20", X20),
    ABI_REGISTER("x21", X21), ABI_REGISTER("x22", X22), ABI_REGISTER("x23", X23),
    ABI_REGISTER("x24", X24), ABI_REGISTER("x25", X25), ABI_REGISTER("x26", X26),
    ABI_REGISTER("x27", X27), ABI_REGISTER("x28", X28), ABI_REGISTER("d8", Q8),
    ABI_REGISTER("d9", Q9),   ABI_REGISTER("d10", Q10), ABI_REGISTER("d11", Q11),
    ABI_REGISTER("d12", Q12), ABI_REGISTER("d13", Q13), ABI_REGISTER("d14", Q14),
    ABI_REGISTER("d15", Q15),
#else
    {"", 0},
#endif
};

enum {
    ABI_REGISTERS = JR_COUNT(abi_registers),
    ABI_FP = 0,                            /* its place in that table */
    ABI_DIRECTION = JR_LINK_SIZE ? 6 : -1, /* VEX has 1 for a clear flag, and -1 for set */
    ABI_RECENT = 512
};

/* A call from compiled into generated code that has not been seen to return. */
typedef struct {
    Addr sp; /* as it must be after the return; 0 in a free place */
    Addr return_address;
    Addr callee;
    ULong number;
    ThreadId tid;
    ULong saved[ABI_REGISTERS];
} AbiCall;

UChar jr_abi_sites[JR_ABI_SITES];

static AbiCall abi_recent[ABI_RECENT];
static JrMap abi_displaced; /* from a stack pointer to a call that lost its place among those */
static JrMap abi_exact_sites;
static ULong abi_call_count;

static inline ULong abi_read(SizeT offset)
{
    return jr_load64((const UChar *)&VG_(threads)[VG_(running_tid)].arch.vex + offset);
}

static inline AbiCall *abi_place(Addr sp)
{
    return &abi_recent[sp / JR_ABI_STACK_ALIGNMENT % ABI_RECENT];
}

static void abi_forget_displaced(Addr sp)
{
    void *call = abi_displaced.count ? (void *)(Addr)jr_map_remove(&abi_displaced, sp) : NULL;
    if (call)
        VG_(free)(call);
}

/* ---- Into generated code ---- */

static __attribute__((noinline)) void abi_make_way(AbiCall *place, Addr sp, Addr return_address)
{
    abi_forget_displaced(sp);
    if (place->sp && place->sp != sp) {
        AbiCall *copy = VG_(malloc)("jitreg.abi", sizeof *copy);
        *copy = *place;
        jr_map_put(&abi_displaced, &jr_core_allocator, place->sp, (Addr)copy);
    }
    jr_abi_sites[return_address % JR_ABI_SITES] = 1;
    jr_map_put(&abi_exact_sites, &jr_core_allocator, return_address, 1);
}

static inline void abi_open(Addr callee, Addr return_address)
{
    Addr sp = (Addr)abi_read(JR_OFFSET_SP) + JR_LINK_SIZE;
    AbiCall *call = abi_place(sp);
    if (UNLIKELY(call->sp || call->return_address != return_address || abi_displaced.count))
        abi_make_way(call, sp, return_address);
    call->sp = sp;
    call->return_address = return_address;
    call->callee = callee;
    call->number = ++abi_call_count;
    call->tid = VG_(running_tid);
#pragma GCC unroll 20
    for (UInt i = 0; i < ABI_REGISTERS; i++)
        call->saved[i] = abi_read(abi_registers[i].offset);
}

static Addr abi_last_generated;

static inline bool abi_is_generated(Addr target)
{
    if (target != abi_last_generated && jr_code_kind_of_target(target) != JR_CODE_GENERATED)
        return false;
    abi_last_generated = target;
    return true;
}

void jr_abi_call(Addr target, Addr return_address)
{
    if (abi_is_generated(target))
        abi_open(target, return_address);
}

/* The return address, if the unwind data at `pc` says that the stack is as on entry; or 0. */
static Addr abi_link_if_frameless(Addr pc)
{
    JrRegisters frame = jr_findings_registers(VG_(running_tid));
    Addr sp = (Addr)frame.sp;
    frame.pc = pc;
    const NSegment *stack = VG_(am_find_nsegment)(sp);
    if (!stack || !stack->hasR ||
        !jr_step_by_info(&frame, VG_MAX(sp - VG_STACK_REDZONE_SZB, stack->start), stack->end))
        return 0;
    return frame.sp == sp + JR_LINK_SIZE ? (Addr)frame.pc : 0;
}

/* A tail call hands on the duty to compiled code. An interpreter's jump, from a frame, does not. */
void jr_abi_jump(Addr target, Addr pc)
{
    Addr link = abi_is_generated(target) ? abi_link_if_frameless(pc) : 0;
    if (link && jr_code_kind_of_target(link) == JR_CODE_PLAIN)
        abi_open(target, link);
}

/* ---- Back from it ---- */

static AbiCall *abi_later(AbiCall *best, AbiCall *call, Addr target)
{
    bool fits = call && call->sp && call->return_address == target && call->tid == VG_(running_tid);
    return fits && (!best || call->number > best->number) ? call : best;
}

/* With a wrong stack pointer, the call is the thread's latest from that site. */
static AbiCall *abi_search(Addr target, Addr sp)
{
    if (!jr_map_get(&abi_exact_sites, target))
        return NULL;
    AbiCall *call = (AbiCall *)(Addr)jr_map_get(&abi_displaced, sp);
    if (call && call->return_address == target)
        return call;
    call = NULL;
    for (UInt i = 0; i < ABI_RECENT; i++)
        call = abi_later(call, &abi_recent[i], target);
    for (SizeT i = 0; i < abi_displaced.capacity; i++)
        call = abi_later(call, (AbiCall *)(Addr)abi_displaced.slots[i].value, target);
    return call;
}

static void abi_add_change(JrFinding *finding, const HChar *name, ULong before, ULong after)
{
    jr_finding_add(finding, NULL, "%s was 0x%llx at the call, and is 0x%llx at the return", name,
                   before, after);
}

static void abi_report(const AbiCall *call, Addr pc, Addr sp)
{
    const HChar *sp_name = JR_LINK_SIZE ? "rsp" : "sp";
    HChar names[(ABI_REGISTERS + 1) * sizeof ", the direction flag"];
    HChar *end = names + VG_(sprintf)(names, "%s", sp != call->sp ? sp_name : "");
    for (UInt i = 0; i < ABI_REGISTERS; i++) {
        if (call->saved[i] != abi_read(abi_registers[i].offset))
            end += VG_(sprintf)(end, "%s%s", end > names ? ", " : "", abi_registers[i].name);
    }
    JrFinding finding = {.kind = JR_FINDING_REGISTER, .caller = call->return_address};
    jr_finding_add(&finding, NULL, "Return to compiled code with %s changed: %s", names,
                   jr_findings_function(pc));
    if (sp != call->sp)
        abi_add_change(&finding, sp_name, call->sp, sp);
    for (Int i = 0; i < ABI_REGISTERS; i++) {
        ULong before = call->saved[i];
        ULong after = abi_read(abi_registers[i].offset);
        if (before != after && i == ABI_DIRECTION)
            abi_add_change(&finding, "DF", before != 1, after != 1);
        else if (before != after)
            abi_add_change(&finding, abi_registers[i].name, before, after);
    }
    JitSymbol callee;
    if (VG_(jit_lookup)(call->callee, &callee) && (pc < callee.start || pc >= callee.end))
        jr_finding_add(&finding, NULL, "The call was to %s", callee.name);
    jr_finding_report(&finding, (JrRegisters){pc, call->sp - JR_LINK_SIZE, call->saved[ABI_FP],
                                              call->return_address, true});
}

static inline bool abi_is_preserved(const AbiCall *call)
{
    ULong difference = 0;
#pragma GCC unroll 20
    for (UInt i = 0; i < ABI_REGISTERS; i++)
        difference |= call->saved[i] ^ abi_read(abi_registers[i].offset);
    return difference == 0;
}

static __attribute__((noinline)) void abi_return_slowly(Addr target, Addr pc, Addr sp)
{
    AbiCall *call = abi_place(sp);
    if (call->sp != sp || call->return_address != target)
        call = abi_search(target, sp);
    if (!call)
        return;
    if (call->sp != sp || !abi_is_preserved(call))
        abi_report(call, pc, sp);
    if (call == abi_place(call->sp))
        call->sp = 0;
    else
        abi_forget_displaced(call->sp);
}

void jr_abi_return(Addr target, Addr pc)
{
    Addr sp = (Addr)abi_read(JR_OFFSET_SP);
    AbiCall *call = abi_place(sp);
    if (LIKELY(call->sp == sp && call->return_address == target && abi_is_preserved(call)))
        call->sp = 0;
    else
        abi_return_slowly(target, pc, sp);
}

/* ---- Into compiled code ---- */

void jr_abi_misaligned(Addr target, Addr pc, UWord is_call)
{
    if (jr_code_kind_of_target(target) != JR_CODE_PLAIN)
        return;
    /* An interpreter's entry points are described as lying within its frame. */
    Addr link = abi_link_if_frameless(target);
    if (!link || (!is_call && !jr_arch_is_after_call(link)))
        return;
    JrRegisters place = jr_findings_registers(VG_(running_tid));
    Addr sp = (Addr)place.sp + JR_LINK_SIZE;
    place.pc = pc;
    if (is_call)
        place = jr_findings_before_call(place, pc);
    /* A linker's stub has no name, and only passes a call on. */
    JitSymbol symbol;
    Addr culprit = is_call || VG_(jit_lookup)(pc, &symbol) ? pc : link - 1;
    JrFinding finding = {.kind = JR_FINDING_ALIGNMENT, .caller = link};
    jr_finding_add(&finding, NULL, "Call of compiled code with a misaligned stack: %s",
                   jr_findings_function(culprit));
    jr_finding_add(&finding, NULL,
                   "%s is 0x%lx at the call of %s, %lu bytes above a multiple of %d",
                   JR_LINK_SIZE ? "rsp" : "sp", sp, jr_findings_function(target),
                   sp % JR_ABI_STACK_ALIGNMENT, JR_ABI_STACK_ALIGNMENT);
    jr_finding_report(&finding, place);
}

static void abi_listen(const JrNameEvent *event)
{
    if (event->kind != JR_ON_UNMAPPING || !event->had_code)
        return;
    abi_last_generated = 0;
    jr_code_forget_kinds();
}

void jr_abi_start(void)
{
    jr_events_listen(abi_listen);
}
