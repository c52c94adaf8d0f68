/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ranges of code that instructions belong to: ELF symbols, registrations of generated code, and
 * runs of code with no name. */
#ifndef JITREG_TOOL_CODE_BODIES_H
#define JITREG_TOOL_CODE_BODIES_H

#include "pub_tool_basics.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/symbols/places.h"

typedef struct {
    Addr start, end;
    Addr bias;
    ULong offset; /* in the object's file */
    UChar *bytes; /* NULL if they are in that file, or were not kept */
    UInt function;
    UInt object; /* or 0 */
    UInt checksum;
    Bool is_stub;
    Bool is_habit;  /* see habits.h */
    Bool has_lines; /* at its start, in an ELF object */
} Body;

/* An ELF file that code ran from. */
typedef struct {
    ULong path; /* a path id */
    ULong size;
    uint64_t fingerprint;
} ObjectFile;

/* Ids run from 1 to the last. The array moves when one is added. */
extern Body *bodies;
UInt bodies_last(void);
UInt bodies_last_object(void);
ObjectFile bodies_object(UInt id);

/* For a region of an ELF object, as places_region has given it for `address`. */
UInt bodies_in_object(const Region *region, Addr address);

/* Objects have been unmapped. */
void bodies_forget_objects(void);

/* The body of an entry. It stays the same until bodies_renew says that another entry has that name
 * and range. A new one has no bytes. */
UInt bodies_of_entry(const JitEntryRef *entry, const HChar *name);
void bodies_renew(const JitEntryRef *entry, const HChar *name);

/* Takes back the body that bodies_of_entry has just made, and gives its entry an older one. */
void bodies_replace_last(UInt older);

/* For code with no name. If `may_get_name`, it is still in place, and gets a provisional function.
 */
UInt bodies_of_unnamed(Addr start, Addr end, Bool may_get_name);

/* The function for such code at an address. */
UInt bodies_unnamed_function(Addr address);

/* Copies the body's bytes from memory, unless they are unreadable or too many. */
void bodies_keep_bytes(UInt id);

#endif
