/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ELF objects that the guest has mapped, and the bounds of the functions in them. */
#ifndef JITREG_TOOL_OBJECTS_H
#define JITREG_TOOL_OBJECTS_H

#include "pub_tool_basics.h"

/* One executable mapping of a file. */
typedef struct {
    Addr start, end;
    UInt path;
    Bool is_elf;          /* loaded as its program headers say; else it holds generated code */
    Bool assumed_unnamed; /* some translation relies on its stripped code having no JIT name */
    Bool is_pinned;       /* a translation of another object relies on its names */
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

/* Says whether any was known in the range, and sets `*was_pinned` if one was. */
Bool objects_forget(Addr start, Addr end, Bool *was_pinned);

/* Without a symbol, `*extent` is the gap between the symbols on either side. */
Bool objects_symbol(const Object *object, Addr address, Extent *extent);

/* Narrows such a gap to the function that the unwind tables describe, which stripping leaves. */
Bool objects_stripped_function(const Object *object, Addr address, Extent *extent);

Bool objects_is_stub(const Object *object, Addr address);

#endif
