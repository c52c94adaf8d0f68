/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a Valgrind tool may ask about generated code.
 *
 * A tool that only wants names needs none of this: VG_(get_fnname) and VG_(get_objname) know them.
 */
#ifndef JITREG_CORE_PUB_TOOL_JIT_H
#define JITREG_CORE_PUB_TOOL_JIT_H

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_execontext.h"

#include "jitreg/base/alloc.h"

/* On Valgrind's heap. It ends the run rather than fail. */
extern const JrAllocator jr_core_allocator;

/* The number of the channel that a name came by, below VG_(jit_source_count). */
typedef UInt JitSource;

/* An entry, for asking about its code. It is valid until names next change or, in a JitChange,
 * during the listener's call. */
typedef struct {
    const void *handle;
    Addr start, end; /* as registered */
    Bool is_buffer;  /* see VG_(jit_is_in_buffer) */
} JitEntryRef;

/* Ranges exclude their end. */
typedef struct {
    const HChar *name;           /* escaped and demangled; valid until the next name lookup */
    Addr start, end;             /* as registered */
    Addr piece_start, piece_end; /* the run around the address that no newer entry covers */
    JitSource source;
    JitEntryRef entry;
} JitSymbol;

/* Finds the live entry at `a`. False if there is none, or if an ELF symbol wins over it. */
Bool VG_(jit_lookup)(Addr a, JitSymbol *out);

/* Whether entries win over ELF symbols, by --jit-over-elf=yes. */
Bool VG_(jit_is_over_elf)(void);

/* Shrinks a range around `a`, which is in no live entry, until none of it is. */
void VG_(jit_narrow_to_unregistered)(Addr a, Addr *start, Addr *end);

/* Whether the live entry at `a` names a whole code buffer, so that a finer name may come late. */
Bool VG_(jit_is_in_buffer)(Addr a);

typedef enum {
    JitAdded,   /* [start, end) now has this name */
    JitMoved,   /* the same, for an entry that used to start at `from` */
    JitRetired, /* [start, end), all or part of an entry, no longer has this name */
    JitUnmapped /* code here was unmapped, named or not. See `is_gone` */
} JitChangeKind;

typedef struct {
    JitChangeKind kind;
    Addr start, end;
    Addr from;         /* JitMoved only */
    const HChar *name; /* as in JitSymbol; NULL for JitUnmapped */
    JitSource source;
    /* JitAdded: also names what ran here with no name of its own since the last retirement.
     * JitRetired: no such retirement, as the code stays and a finer name for it follows. */
    Bool late;
    /* JitAdded: the name is for the code that was last unmapped here, and is retired at once. */
    Bool is_gone;
    JitEntryRef entry; /* not for JitUnmapped */
} JitChange;

/* The source position at `a` in the entry, even one that is being retired. */
Bool VG_(jit_entry_position)(const JitEntryRef *entry, Addr a, const HChar **filename,
                             const HChar **dirname, UInt *lineno);

/* Adds a listener. It is called where translations may be discarded, and the core
 * discards those of the range. Whatever an addition or move displaces, the old place of a moved
 * entry included, is reported first as JitRetired; what an unmapping displaces, afterwards. */
void VG_(jit_listen)(void (*listener)(const JitChange *change));

/* The same for one listener that hears of a range just before it is given a name. No change follows
 * if that is refused, or if the range has this very name already. */
void VG_(jit_listen_before_naming)(void (*listener)(Addr start, Addr end));

/* The same for one that hears of a range which has been given a line after its entry was added. */
void VG_(jit_listen_to_lines)(void (*listener)(Addr start, Addr end));

/* Whether code at `a` is in memory that the guest can have written, and in no ELF object's text. */
Bool VG_(jit_is_generated)(Addr a);

/* The name of the file mapped at `a`, valid while it is mapped; or NULL. */
const HChar *VG_(jit_mapped_file)(Addr a);

/* Discards the translations of [start, end); cheap when there are none. Not while one runs. */
void VG_(jit_discard)(Addr start, Addr end);

/* False if any of the guest's `size` bytes at `from` cannot be read. It never faults. */
Bool VG_(jit_read_guest)(void *to, Addr from, SizeT size);

/* Copies the guest's string at `a`, cut and escaped as names are. The copy is valid until the next
 * call. Gives NULL on failure, with `*cause` set to "NULL", "empty" or "unreadable". */
const HChar *VG_(jit_read_string)(Addr a, const HChar **cause);

/* Takes in whatever the guest has published but the core has not yet read. Call it before writing
 * final results, and only where translations may be discarded. */
void VG_(jit_poll)(void);

/* Keeps the host's interruptions from making the guest retry an atomic operation, which would show
 * in a count of its instructions. */
void VG_(jit_make_atomics_repeatable)(void);

/* Tells the core that this tool handles the 'JR' requests, which are otherwise answered with 0. */
void VG_(jit_needs_tracing_requests)(void);

/* Tells the core that this tool knows the callers by itself, so --jit need not track calls.
 * Call it before the options are read. */
void VG_(jit_has_shadow_stack)(void);

/* Lets --translation-cache reuse this tool's translations in later runs, without instrumenting them
 * again. So instrumenting may depend only on the block, the options, addresses in the tool's
 * executable, and the answers to questions; and only a question may have an effect. Call it
 * in post_clo_init at the latest. */
void VG_(jit_has_repeatable_translations)(void);

/* Both give question(first, second), and may be called whether or not there is a cache. Before a
 * translation is reused, its questions are asked again, in order. The first must then get the same
 * answer. The second may get another, which is written into the translation; its result is only
 * for use as a 64-bit constant, in a way that the optimiser cannot fold. */
typedef UWord (*JitQuestion)(UWord first, UWord second);
UWord VG_(jit_ask)(JitQuestion question, UWord first, UWord second);
UWord VG_(jit_ask_each_run)(JitQuestion question, UWord first, UWord second);

/* How many sources there are once the guest has started, a source's name in --jit-sources, and how
 * many entries it has added so far. */
UInt VG_(jit_source_count)(void);
const HChar *VG_(jit_source_name)(JitSource source);
ULong VG_(jit_source_entries)(JitSource source);

/* From now on guest code stops after at most so many blocks, without ending its thread's turn. */
void VG_(jit_limit_run)(ULong blocks);

/* While instrumenting: the address of the host code through which the block's final indirect jump
 * goes, for the tool to change. NULL if the block is not chained to others. */
const void **VG_(jit_indirect_exit)(void);

/* `mend` runs in the signal handler, and gives True if it has made the tool's own page usable. */
void VG_(jit_mend_bus_errors)(Bool (*mend)(Addr a));

/* For tools that keep raw code addresses in place of an ExeContext. After this call, looking `ips`
 * up with today's VG_(current_DiEpoch)() gives today's names for the rest of the run. */
void VG_(jit_keep_names)(const Addr *ips, UInt n_ips);

/* The source position that generated code at `a` had in `ep`, when the name of `kept` was kept.
 * `a` is `kept`, or a later address of the same translation. Any of the results may be NULL. */
Bool VG_(jit_get_position)(DiEpoch ep, Addr kept, Addr a, const HChar **filename,
                           const HChar **dirname, UInt *lineno);

/* The most inlined calls that can lie one within another. */
#define JIT_MAX_INLINE_DEPTH 64

/* The texts last for the rest of the run, and equal ones have equal addresses. */
typedef struct {
    const HChar *name; /* of the inlined function; escaped and demangled */
    const HChar *file; /* of the call, with its directory; "" if unknown */
    UInt line;         /* of the call; 0 if unknown */
} JitInlinedCall;

/* Fills `calls`, which has room for JIT_MAX_INLINE_DEPTH, with the calls that are inlined at `a` in
 * its live entry, innermost first, and gives their number. Like lines, they may arrive after the
 * code first ran. */
UInt VG_(jit_inlined_calls)(Addr a, JitInlinedCall *calls);

/* The same in this entry, even one that is being retired. */
UInt VG_(jit_entry_inlined_calls)(const JitEntryRef *entry, Addr a, JitInlinedCall *calls);

/* The same for the past, with the arguments of VG_(jit_get_position). */
UInt VG_(jit_kept_inlined_calls)(DiEpoch ep, Addr kept, Addr a, JitInlinedCall *calls);

/* For tools that name code as they translate it: non-zero if `a` has no name of its own but may
 * get a late one, which a lookup in today's epoch will then give. The number is the same until the
 * code is gone. */
UWord VG_(jit_await_name)(Addr a);

/* Given a context just made from addresses whose names were kept in `ep`, one with those names. */
ExeContext *VG_(jit_ExeContext_in_epoch)(ExeContext *ec, DiEpoch ep);

/* One context to stand for all that have the addresses and the registered names of `ec`. */
ExeContext *VG_(jit_common_ExeContext)(ExeContext *ec);

/* Whether each of the addresses had the same registered name, or none, in both epochs. */
Bool VG_(jit_same_names)(DiEpoch ep1, DiEpoch ep2, const Addr *ips, UInt n_ips);

/* A hash of the registered name, source position and inlined calls, or 0 where `a` had no name in
 * epoch `ep`. */
UWord VG_(jit_identity)(DiEpoch ep, Addr a);

/* ---- What Valgrind leaves out when it reads an ELF symbol table: symbols of size 0, and the
 * translation unit of each static function. Texts last as long as the DebugInfo. ---- */

/* Nothing is kept without this. Call it before any object is read. */
void VG_(jit_keep_symbol_tables)(void);

/* A symbol of size 0. Assembly has them where the author wrote no .size. */
typedef struct {
    Addr address;
    const HChar *name;
    Bool is_plain; /* local and untyped, so it may be only the target of a branch */
    Bool is_function;
} JitLabel;

/* The object's labels, by address. At one address, the best name comes last. */
const JitLabel *VG_(jit_labels)(const DebugInfo *di, SizeT *count);

typedef struct {
    Addr address;
    SizeT size;
    const HChar *name;
    const HChar *unit; /* the source file's name, usually without a directory */
} JitStatic;

/* The static function called `name` in the same unit as the local symbol at `address`, which is
 * that function or one of its parts. NULL if there is none. */
const JitStatic *VG_(jit_static_function)(const DebugInfo *di, Addr address, const HChar *name);

#endif
