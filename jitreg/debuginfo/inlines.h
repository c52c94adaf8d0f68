/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls that were inlined into a registry's entries.
 *
 * Each address has one *chain*: its innermost inlined call, which leads to the call around it, and
 * so on. Equal chains are kept once and never freed. The ranges lie beside the lines, so they move
 * with their entry and last as long as a captured stack refers to it. Each operation takes a few
 * binary searches, whatever the depth. */
#ifndef JITREG_DEBUGINFO_INLINES_H
#define JITREG_DEBUGINFO_INLINES_H

#include "jitreg/debuginfo/lines.h"

enum {
    JR_INLINE_DEPTH_MAX = 64,
    JR_INLINE_CHAINS_MAX = 1 << 24,
    JR_INLINE_NAME_BYTES_MAX = 256 << 20 /* in all distinct names */
};

#define JR_CAUSE_TOO_DEEP "the limit of 64 inlined calls within one another is reached"

/* Counts from 1. 0 is the empty chain. */
typedef uint32_t JrChain;

/* All zeros, with `lines` set, is empty. */
typedef struct {
    JrLines *lines;
    struct JrChainLink *links; /* by chain, less one */
    size_t count, capacity;
    JrMap by_hash;
    JrStrings names;
    size_t name_bytes;
    char escaped[JR_ESCAPED_MAX];
} JrInlines;

void jr_inlines_free(JrInlines *inlines);

/* A call as a producer gives it. The texts are any bytes, and are cut and escaped as names are. */
typedef struct {
    const char *name; /* of the inlined function; not empty */
    size_t name_size;
    uint32_t file; /* from jr_lines_add_file; 0 if unknown */
    uint64_t line; /* 0 if unknown */
} JrCallSite;

/* Turns `*chain` into the chain of a call that is inlined within it. This and the next three give
 * NULL, or else the cause of their failure. */
const char *jr_inlines_extend(JrInlines *inlines, JrChain *chain, const JrCallSite *site);

/* Gives `chain`, which is not empty, to what the live `piece` has of [start, end). Stacks captured
 * so far gain its innermost call if they had the rest, and otherwise stay as they are. */
const char *jr_inlines_set(JrInlines *inlines, const JrSlot *piece, uint64_t start, uint64_t end,
                           JrChain chain);

/* Inlines a call within what [start, end) has so far, with every argument checked. The range must
 * lie in the entry that is live at `start`, and have one chain throughout. */
const char *jr_inlines_register(JrInlines *inlines, uint64_t start, uint64_t end,
                                const JrCallSite *site);

/* The entry whose one piece this is has new code, and so no inlined calls. Stacks captured so far
 * keep theirs, and gain none. */
const char *jr_inlines_renew(JrInlines *inlines, const JrSlot *piece);

/* `entry` and `offset` are what jr_registry_resolve gives. */
JrChain jr_inlines_find(const JrInlines *inlines, const JitEntry *entry, uint64_t offset);

/* The texts are escaped, and valid until jr_inlines_free and jr_lines_free. */
typedef struct {
    const char *name;
    JrPosition position; /* of the call; line 0 and empty texts if unknown */
    JrChain outer;
} JrInlinedCall;

/* The innermost call of a chain that is not empty. */
JrInlinedCall jr_inlines_call(const JrInlines *inlines, JrChain chain);

#endif
