/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ELF objects that the guest has mapped, and the bounds of the functions in them. */
#ifndef JITREG_TOOL_SYMBOLS_OBJECTS_H
#define JITREG_TOOL_SYMBOLS_OBJECTS_H

#include "pub_tool_basics.h"

#include "pub_tool_debuginfo.h"

/* One executable mapping of a file. */
typedef struct {
    Addr start, end;
    UInt path;
    Bool is_elf;          /* loaded as its program headers say; else it holds generated code */
    Bool assumed_unnamed; /* some translation relies on its code having no JIT name */
    Addr text;            /* an address by which Valgrind finds its symbols, or 0 */
    Addr bias;
    Addr frame_index; /* .eh_frame_hdr, or 0 */
    UInt frame_count;
} Object;

typedef struct {
    Addr start, end;
    const HChar *name; /* as in the file; NULL for a stripped function */
} Extent;

/* NULL where no file is mapped. The result lasts until the next call of either function. */
Object *objects_find(Addr address);

/* Says whether any was known in the range. */
Bool objects_forget(Addr start, Addr end);

/* NULL if Valgrind has none. */
const DebugInfo *objects_debug_info(const Object *object);

/* Without a symbol, `*extent` is the gap between the symbols on either side. */
Bool objects_symbol(const Object *object, Addr address, Extent *extent);

/* Narrows such a gap to one function, by symbols of size 0 and by the unwind tables, which
 * stripping leaves. */
Bool objects_unsized_function(const Object *object, Addr address, Extent *extent);

Bool objects_is_stub(const Object *object, Addr address);

#endif
