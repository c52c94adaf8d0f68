/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of the known runtimes made what memory executable. */
#include "jitreg/core/host/makers.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcfile.h"
#include "pub_core_machine.h"
#include "pub_core_mallocfree.h"
#include "pub_core_rangemap.h"
#include "pub_core_threadstate.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/runtimes/runtimes.h"

enum {
    MAKERS_STACK_WORDS = 16 /* more than libc's mmap and mprotect put above their return address */
};

/* A row is 1 more than a place in jr_runtimes, or 0 for an unknown maker. */
static RangeMap *makers_by_address; /* rows; NULL until there is generated code */
static ULong makers_unnamed[1 + JR_RUNTIMES_MAX];

/* NULL means that the code is not worth a note. */
static const HChar *makers_advice(UWord row)
{
    return row ? jr_runtimes[row - 1].advice
               : "If the program has a switch for a perf map or jitdump, turn it on. "
                 "If it is your own, use <valgrind/jitreg.h>.";
}

/* The file name of the object whose text holds `a`. NULL for libc, which only passes calls on. */
static const HChar *makers_object(Addr a)
{
    const DebugInfo *di = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), a);
    const HChar *name = di ? VG_(basename)(VG_(DebugInfo_get_filename)(di)) : NULL;
    return name && !jr_glob_match("libc.so*", name) && !jr_glob_match("libc-*.so", name) ? name
                                                                                         : NULL;
}

/* Unwinding would have Valgrind read libc's debug information, which most tools never need. */
static const HChar *makers_find_caller(void)
{
    UnwindStartRegs registers;
    VG_(get_UnwindStartRegs)(&registers, VG_(get_running_tid)());
    const HChar *object = makers_object(registers.r_pc);
#if defined(VGA_arm64)
    object = object ? object : makers_object(registers.misc.ARM64.x30);
#endif
    Addr word = 0;
    for (UInt i = 0; !object && i < MAKERS_STACK_WORDS; i++) {
        if (jr_core_read_guest(&word, registers.r_sp + i * sizeof word, sizeof word))
            object = makers_object(word);
    }
    return object;
}

static UWord makers_row(Addr a, Addr *last)
{
    UWord first = 0;
    UWord row = 0;
    if (makers_by_address)
        VG_(lookupRangeMap)(&first, last, &row, makers_by_address, a);
    return row;
}

void jr_makers_note_protection(Addr start, SizeT size, UWord protection)
{
    if (!(protection & VKI_PROT_EXEC) || !size || !jr_core_is_generated(start))
        return;
    const HChar *object = makers_find_caller();
    const JrRuntime *runtime = object ? jr_runtime_of_object(object) : NULL;
    UWord row = runtime ? 1 + (UWord)(runtime - jr_runtimes) : 0;
    if (!makers_by_address)
        makers_by_address = VG_(newRangeMap)(VG_(malloc), "jitreg.makers", VG_(free), 0);
    Addr last = start + VG_PGROUNDUP(size) - 1;
    Addr known = 0;
    if (makers_row(start, &known) != row || known < last)
        VG_(bindRangeMap)(makers_by_address, start, last, row);
}

/* Whether the memory at `a` fills a hole in a loaded file. Valgrind has dropped the symbols of a
 * program that unmapped its text before it mapped huge pages there. */
static bool makers_is_inside_a_file(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    const NSegment *below = segment ? VG_(am_find_nsegment)(segment->start - 1) : NULL;
    const NSegment *above = segment ? VG_(am_find_nsegment)(segment->end + 1) : NULL;
    return below && above && below->kind == SkFileC && above->kind == SkFileC &&
           below->dev == above->dev && below->ino == above->ino && below->ino != segment->ino &&
           above->start - below->start == (Addr)(above->offset - below->offset);
}

bool jr_makers_could_name(Addr a)
{
    Addr last = 0;
    return makers_advice(makers_row(a, &last)) && !makers_is_inside_a_file(a) &&
           !VG_(find_DebugInfo)(VG_(current_DiEpoch)(), a);
}

void jr_makers_count_unnamed(Addr a)
{
    Addr last = 0;
    makers_unnamed[makers_row(a, &last)]++;
}

static UWord makers_most_unnamed(void)
{
    SizeT most = 0;
    for (SizeT i = 0; i < JR_COUNT(makers_unnamed); i++)
        most = makers_unnamed[i] > makers_unnamed[most] ? i : most;
    return most;
}

const HChar *jr_makers_advice(bool *can_be_set_up)
{
    UWord row = makers_most_unnamed();
    *can_be_set_up = row && jr_runtimes[row - 1].settings[0].kind;
    return makers_advice(row);
}

bool jr_makers_hide_stubs(void)
{
    UWord row = makers_most_unnamed();
    return row && jr_runtimes[row - 1].has_hidden_stubs;
}
