/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's lines and unwind rules, and Valgrind's lookups in them. */
#include "jitreg/core/unwind/code_tables.h"

#include "pub_core_debuginfo.h"
#include "pub_core_libcprint.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/host/messages.h"
#include "jitreg/core/host/platform.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/names/lookup.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

static JrLines tables_lines;
static JrInlines tables_inlines;
static JrUnwind tables_unwind;

/* A producer makes the same mistake for function after function, so each cause is told once. */
static void tables_warn(void *origin, const char *part, JrProblem problem)
{
    if (jr_messages_count(problem.cause) > 1)
        return;
    VG_(umsg)("Warning: %s: %s dropped", (const HChar *)origin, part);
    if (problem.offset)
        VG_(umsg)(" at offset %lu", (UWord)problem.offset);
    VG_(umsg)(": %s (names are kept; no more of these follow)\n", problem.cause);
}

JrTables jr_code_tables(const HChar *origin)
{
    return (JrTables)
    {
        .lines = &tables_lines, .inlines = &tables_inlines, .unwind = &tables_unwind,
#if !JR_CAN_UNWIND
        .machine = JR_MACHINE_OTHER,
#elif defined(VGA_arm64)
        .machine = JR_MACHINE_ARM64,
#else
        .machine = JR_MACHINE_AMD64,
#endif
        .drop = tables_warn, .context = (void *)(Addr)origin,
    };
}

static bool tables_find_line(const JitEntry *entry, uint64_t offset, const HChar **filename,
                             const HChar **dirname, UInt *lineno)
{
    JrPosition position;
    if (!jr_lines_find(&tables_lines, entry, offset, &position))
        return false;
    if (filename)
        *filename = position.file;
    if (dirname)
        *dirname = position.directory;
    if (lineno)
        *lineno = position.line;
    return true;
}

static UInt tables_find_chain(const JitEntry *entry, uint64_t offset)
{
    return jr_inlines_find(&tables_inlines, entry, offset);
}

static void tables_release_lines(void *lines)
{
    jr_lines_release(&tables_lines, lines);
}

static void tables_listen(const JrNameEvent *event)
{
    if (event->kind == JR_ON_CHANGED) {
        jr_unwind_follow(&tables_unwind, event->change);
    } else if (event->kind == JR_ON_CLEARED) {
        jr_unwind_unmap(&tables_unwind, event->start, event->end);
    } else if (event->kind == JR_ON_MOVING) {
        JrTables tables = jr_code_tables("a move");
        jr_tables_prepare_move(&tables, event->entry);
    } else if (event->kind == JR_ON_RENEWED) {
        JrTables tables = jr_code_tables("an entry that was registered again");
        const JrSlot *piece = jr_registry_piece(jr_names_registry(), event->start);
        jr_tables_report(&tables, "inlined calls",
                         (JrProblem){jr_inlines_renew(&tables_inlines, piece), 0});
    }
}

void jr_code_tables_start(void)
{
    jr_lines_init(&tables_lines, jr_names_registry());
    tables_inlines.lines = &tables_lines;
    jr_unwind_init(&tables_unwind, &jr_names_registry()->pool);
    jr_lookup_use_lines(tables_find_line, tables_find_chain);
    jr_names_release_lines_with(tables_release_lines);
    jr_events_listen(tables_listen);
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
    const JrUnwind *unwind = &tables_unwind;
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

#if JR_CAN_UNWIND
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
#else
Bool VG_(jit_use_CF_info)(void *unwind_regs, Addr lowest, Addr highest)
{
    (void)unwind_regs, (void)lowest, (void)highest;
    return False;
}
#endif
