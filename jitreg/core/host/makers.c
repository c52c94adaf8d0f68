/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtimes that are known by their objects, and which of them made what memory executable. */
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

enum {
    MAKERS_STACK_WORDS = 16 /* more than libc's mmap and mprotect put above their return address */
};

/* The first row is for all others. No advice means that the code is not worth a note. */
static const struct {
    const HChar *object;
    const HChar *advice;
} makers[] = {
    {"", "If the program has a switch for a perf map or jitdump, turn it on. "
         "If it is your own, use <valgrind/jitreg.h>."},
    {"libjvm.so", "Run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit."},
    {"node", "Run node with --perf-basic-prof."},
    {"libnode.so*", "Run node with --perf-basic-prof."},
    {"mono*", "Run mono with --jitmap."},
    {"libmono*", "Run mono with --jitmap."},
    {"opcache.so", "Run php with -d opcache.jit_debug=0x10."},
    {"beam*.smp", "Run erl with +JPperf true."},
    {"ruby*", "Run ruby, 3.3 or later, with --yjit-perf."},
    {"libruby*", "Run ruby, 3.3 or later, with --yjit-perf."},
    {"libcoreclr.so", "Set DOTNET_PerfMapEnabled=3."},
    {"libjavascriptcore*", "Set JSC_useJITDump=1."},
    {"bun", "Set BUN_JSC_useJITDump=1."},
    {"luajit*", "LuaJIT publishes names only if it was built with LUAJIT_USE_PERFTOOLS."},
    {"libluajit*", "LuaJIT publishes names only if it was built with LUAJIT_USE_PERFTOOLS."},
    {"libpypy*", "PyPy has no flag that publishes names."},
    {"libLLVM*", "Have the program register LLVM's GDB or perf event listener."},
    {"libpcre*", NULL},
    {"libffi*", NULL},
};

static RangeMap *makers_by_address; /* rows of `makers`; NULL until there is generated code */
static ULong makers_unnamed[JR_COUNT(makers)];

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
    UWord row = object ? JR_COUNT(makers) - 1 : 0;
    while (row && !jr_glob_match(makers[row].object, object))
        row--;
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
    return makers[makers_row(a, &last)].advice && !makers_is_inside_a_file(a) &&
           !VG_(find_DebugInfo)(VG_(current_DiEpoch)(), a);
}

void jr_makers_count_unnamed(Addr a)
{
    Addr last = 0;
    makers_unnamed[makers_row(a, &last)]++;
}

const HChar *jr_makers_advice(void)
{
    SizeT most = 0;
    for (SizeT i = 0; i < JR_COUNT(makers); i++)
        most = makers_unnamed[i] > makers_unnamed[most] ? i : most;
    return makers[most].advice;
}
