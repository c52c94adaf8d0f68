/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that the tool needs of Valgrind's core beyond the pub_tool_*.h headers, pub_tool_jit.h among
 * them. No other module may include one of the core's own, so a change in those touches only this
 * one. */
#ifndef JITREG_TOOL_CORE_ACCESS_H
#define JITREG_TOOL_CORE_ACCESS_H

#include "pub_tool_basics.h"

#include "pub_tool_debuginfo.h"

/* ---- Translations ---- */

/* Not while one runs. */
void core_discard_all(void);

/* Whether Valgrind would notice a change to this code without being told of it. */
Bool core_checks_code(Addr address);

Bool core_has_debugger(void);

/* Makes the running thread leave guest code before its next block. */
void core_stop_guest_code(void);

void VG_(disp_cp_xindir)(void);

/* The host code that finds the translation of an indirect jump's target. */
static inline Addr core_dispatcher(void)
{
    return (Addr)VG_(disp_cp_xindir);
}

/* ---- ELF symbols ---- */

typedef struct {
    Addr start;
    UInt size;
    const HChar *name; /* as in the file */
} CoreSymbol;

/* Reads the separate debug file of the object there, and so its symbols. Valgrind would put that
 * off until a line is wanted. */
void core_load_debug_info(Addr address);

/* They are sorted by address. */
Int core_symbol_count(const DebugInfo *di);
CoreSymbol core_symbol(const DebugInfo *di, Int index);

/* The result lasts until Valgrind next looks up a name. */
const HChar *core_demangle(const HChar *name);

/* Makes Valgrind read the inlined calls of the objects that it has yet to load. */
void core_read_inlined_calls(void);

typedef struct {
    const HChar *name;
    const HChar *file, *directory; /* of the call; both NULL if unknown */
    UInt line;
    UInt level; /* larger further in */
} CoreInlinedCall;

/* Lists up to `most` calls that are inlined at an address whose line has been looked up, outermost
 * first. The texts last as long as the object. */
UInt core_inlined_calls(Addr address, CoreInlinedCall *calls, UInt most);

/* ---- Threads and processes ---- */

Int core_living_threads(void);

/* For a thread that is ending: the signal that kills it; or 0, and its exit status. */
Int core_thread_ending(ThreadId tid, Int *status);
const HChar *core_signal_name(Int signal);

/* Whether the program that this execve or execveat starts is sure to run under Valgrind. */
Bool core_is_sure_to_follow_exec(UInt number, const UWord *args);

/* ---- System calls and descriptors ---- */

/* Takes the call's number, and up to six arguments. */
#define CORE_SYSCALL(number, ...) core_syscall(number, (const UWord[6]){__VA_ARGS__})
SysRes core_syscall(UWord number, const UWord *args);

/* Gives -1 if it fails. */
Int core_fcntl(Int fd, Int command, UWord argument);

/* Valgrind knows only the commonest values of errno. */
const HChar *core_error_text(Int error);

/* The guest can use and close only the descriptors below it. */
Int core_guest_fd_limit(void);
void core_set_guest_fd_limit(Int limit);

/* A shared, writable mapping in Valgrind's own memory, or NULL. */
void *core_map_file(Int fd, ULong offset, SizeT size);
/* Private pages that cost nothing until they are written. It ends the run rather than fail. */
void *core_map_zeros(SizeT size);
void core_unmap(void *start, SizeT size);

#endif
