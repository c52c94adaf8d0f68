/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's lines and unwind rules, and Valgrind's lookups in them. */
#include "jitreg/core/unwind/tables.h"

#include "pub_core_debuginfo.h"
#include "pub_core_libcprint.h"

#include "jitreg/base/bytes.h"

JrLines *jr_core_lines(void)
{
    static JrLines lines;
    if (UNLIKELY(!lines.registry))
        jr_lines_init(&lines, jr_core_registry());
    return &lines;
}

JrUnwind *jr_core_unwind(void)
{
    static JrUnwind unwind;
    if (UNLIKELY(!unwind.described.pool))
        jr_unwind_init(&unwind, &jr_core_registry()->pool);
    return &unwind;
}

/* A producer makes the same mistake for function after function, so each cause is told once. */
static void tables_warn(void *source, const char *part, JrProblem problem)
{
    static JrMap told;
    if (jr_map_get(&told, (Addr)problem.cause))
        return;
    jr_map_put(&told, &jr_core_allocator, (Addr)problem.cause, 1);
    VG_(umsg)("Warning: %s: %s dropped", (const HChar *)source, part);
    if (problem.offset)
        VG_(umsg)(" at offset %lu", (UWord)problem.offset);
    VG_(umsg)(": %s (names are kept; no more of these follow)\n", problem.cause);
}

JrTables jr_core_tables(const HChar *source)
{
    return (JrTables){
        .lines = jr_core_lines(),
        .unwind = jr_core_unwind(),
#ifdef VGA_arm64
        .machine = JR_MACHINE_ARM64,
#else
        .machine = JR_MACHINE_AMD64,
#endif
        .drop = tables_warn,
        .context = (void *)(Addr)source,
    };
}

/* Memcheck unwinds at each malloc, mostly through the same addresses. Misses count as much as hits:
 * the unwinder asks about each word that it guesses to be a caller. */
static const JrUnwindRule *tables_find_rule(Addr a)
{
    static struct {
        Addr address;
        uint64_t changes;
        const JrUnwindRule *rule;
    } cache[509];
    const JrUnwind *unwind = jr_core_unwind();
    uint64_t changes = unwind->described.changes + unwind->announced.changes;
    if (changes == 0)
        return NULL;
    SizeT i = a % JR_COUNT(cache);
    if (cache[i].address != a || cache[i].changes != changes) {
        cache[i].address = a;
        cache[i].changes = changes;
        cache[i].rule = jr_unwind_find(unwind, a);
    }
    return cache[i].rule;
}

Bool VG_(jit_has_CF_info)(Addr a)
{
    return tables_find_rule(a) != NULL;
}

static bool tables_step(JrUnwindRegisters *registers, Addr lowest, Addr highest)
{
    const JrUnwindRule *rule = tables_find_rule(registers->pc);
    JrStackMemory stack = {(const uint8_t *)lowest, lowest, highest};
    return rule && jr_rule_step(rule, &stack, registers);
}

Bool VG_(jit_use_CF_info)(void *unwind_regs, Addr lowest, Addr highest)
{
    D3UnwindRegs *frame = unwind_regs;
#ifdef VGA_arm64
    JrUnwindRegisters registers = {frame->pc, frame->sp, frame->x29, frame->x30};
    if (!tables_step(&registers, lowest, highest) || registers.pc == 0)
        return False;
    *frame = (D3UnwindRegs){
        .pc = registers.pc, .sp = registers.sp, .x29 = registers.fp, .x30 = registers.lr};
#else
    /* Here the address 0 is how to end a stack: after a failure the unwinder would guess on. */
    JrUnwindRegisters registers = {frame->xip, frame->xsp, frame->xbp, 0};
    if (!tables_step(&registers, lowest, highest))
        return False;
    *frame = (D3UnwindRegs){.xip = registers.pc, .xsp = registers.sp, .xbp = registers.fp};
#endif
    return True;
}
