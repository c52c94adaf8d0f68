/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's one way into Valgrind's core. */
#include "jitreg/tool/core_access.h"

#include "pub_core_vki.h"
#include "pub_core_vkiscnums.h"

#include "pub_core_xarray.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_clientstate.h"
#include "pub_core_debuginfo.h"
#include "pub_core_demangle.h"
#include "pub_core_libcassert.h"
#include "pub_core_libcfile.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"
#include "pub_core_syscall.h"
#include "pub_core_threadstate.h"
#include "pub_core_transtab.h"
#include "valgrind.h"

#include "pub_core_signals.h"

#include "m_debuginfo/priv_tytypes.h"

#include "m_debuginfo/priv_storage.h"

#include "jitreg/core/pub_tool_jit.h"

/* From m_gdbserver/server.h, which clashes with the other headers. */
Bool remote_connected(void);

void core_discard_all(void)
{
    VG_(discard_translations)(VKI_PAGE_SIZE, -(ULong)VKI_PAGE_SIZE - 1, "jitreg");
}

Bool core_checks_code(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return VG_(clo_smc_check) == Vg_SmcAll || !segment || segment->kind != SkFileC ||
           segment->hasW || VG_(jit_is_generated)(address);
}

Bool core_has_debugger(void)
{
    return remote_connected();
}

void core_stop_guest_code(void)
{
    VG_(get_ThreadState)(VG_(get_running_tid)())->arch.vex.host_EvC_COUNTER = 0;
}

void core_load_debug_info(Addr address)
{
#if __VALGRIND_MINOR__ >= 22
    VG_(addr_load_di)(address);
#else
    (void)address;
#endif
}

Int core_symbol_count(const DebugInfo *di)
{
    return VG_(DebugInfo_syms_howmany)(di);
}

CoreSymbol core_symbol(const DebugInfo *di, Int index)
{
    SymAVMAs at;
    CoreSymbol symbol;
    VG_(DebugInfo_syms_getidx)(di, index, &at, &symbol.size, &symbol.name, NULL, NULL, NULL, NULL);
    symbol.start = at.main;
    return symbol;
}

const HChar *core_demangle(const HChar *name)
{
    const HChar *readable = NULL;
    VG_(demangle)(True, False, name, &readable);
    return readable;
}

void core_read_inlined_calls(void)
{
    VG_(clo_read_inline_info) = True;
}

static CoreInlinedCall describe_call(const DebugInfo *di, const DiInlLoc *range)
{
    CoreInlinedCall call = {.line = range->lineno, .level = range->level};
#if __VALGRIND_MINOR__ >= 26
    call.name = range->inlined.fn;
#else
    call.name = range->inlinedfn;
#endif
    const FnDn *source = range->fndn_ix ? VG_(indexEltNumber)(di->fndnpool, range->fndn_ix) : NULL;
    if (source) {
        call.file = source->filename;
        call.directory = source->dirname ? source->dirname : "";
    }
    return call;
}

/* Valgrind's own cursor gives a call's position only within a line of text. */
UInt core_inlined_calls(Addr address, CoreInlinedCall *calls, UInt most)
{
    const DebugInfo *di = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);
    UWord below = 0;
    for (UWord high = di ? di->inltab_used : 0; below < high;) {
        UWord middle = below + (high - below) / 2;
        if (di->inltab[middle].addr_lo <= address)
            below = middle + 1;
        else
            high = middle;
    }
    UInt count = 0;
    while (count < most && below-- && address - di->inltab[below].addr_lo <= di->maxinl_codesz) {
        const DiInlLoc *range = &di->inltab[below];
        UInt place = 0;
        while (address < range->addr_hi && place < count && calls[place].level < range->level)
            place++;
        if (address >= range->addr_hi || (place < count && calls[place].level == range->level))
            continue;
        for (UInt i = count++; i > place; i--)
            calls[i] = calls[i - 1];
        calls[place] = describe_call(di, range);
    }
    return count;
}

Int core_living_threads(void)
{
    return VG_(count_living_threads)();
}

Int core_thread_ending(ThreadId tid, Int *status)
{
    const ThreadState *state = VG_(get_ThreadState)(tid);
    *status = (Int)(state->os_state.exitcode & 0xFF);
    return state->exitreason == VgSrc_FatalSig ? state->os_state.fatalsig : 0;
}

const HChar *core_signal_name(Int signal)
{
    return VG_(signame)(signal);
}

Bool core_is_sure_to_follow_exec(UInt number, const UWord *args)
{
    if (!VG_(clo_trace_children_skip) &&!VG_(clo_trace_children_skip_by_arg))
        return VG_(clo_trace_children);
    UWord first = 0;
    return number == __NR_execve && VG_(jit_read_guest)(&first, args[1], sizeof first) &&
           VG_(should_we_trace_this_child)((const HChar *)args[0],
                                           first ? (const HChar **)args[1] : NULL);
}

SysRes core_syscall(UWord number, const UWord *args)
{
    return VG_(do_syscall6)(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}

Int core_fcntl(Int fd, Int command, UWord argument)
{
    return VG_(fcntl)(fd, command, argument);
}

const HChar *core_error_text(Int error)
{
    return VG_(strerror)((UWord)error);
}

Int core_guest_fd_limit(void)
{
    return VG_(fd_hard_limit);
}

void core_set_guest_fd_limit(Int limit)
{
    VG_(fd_soft_limit) = VG_(fd_hard_limit) = limit;
}

void *core_map_file(Int fd, ULong offset, SizeT size)
{
    SysRes mapped = VG_(am_shared_mmap_file_float_valgrind)(size, VKI_PROT_READ | VKI_PROT_WRITE,
                                                            fd, (Off64T)offset);
    return sr_isError(mapped) ? NULL : (void *)sr_Res(mapped);
}

void *core_map_zeros(SizeT size)
{
    SysRes mapped = VG_(am_mmap_anon_float_valgrind)(size);
    if (sr_isError(mapped)) {
        VG_(fmsg)("Out of memory: cannot map %lu bytes.\n", size);
        VG_(exit)(1);
    }
    return (void *)sr_Res(mapped);
}

void core_unmap(void *start, SizeT size)
{
    VG_(am_munmap_valgrind)((Addr)start, size);
}
