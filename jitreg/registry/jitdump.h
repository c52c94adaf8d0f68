/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A streaming parser of perf's jitdump files.
 *
 * A record takes effect once its last byte has come, however the input is cut into pieces. Machine
 * code is stepped over, never stored. A bad record is skipped; one whose size cannot be believed
 * ends the parse, as nothing marks where the next begins. Another header may stand in place of any
 * record, since each engine that appends to a file writes its own. */
#ifndef JITREG_REGISTRY_JITDUMP_H
#define JITREG_REGISTRY_JITDUMP_H

#include "jitreg/base/alloc.h"
#include "jitreg/registry/published.h"

enum {
    JR_JITDUMP_MAGIC_SIZE = 4,
    JR_JITDUMP_RECORD_MAX = 1 << 30,
    JR_JITDUMP_TABLE_MAX = 64 << 20 /* a larger line or unwind record is skipped */
};

/* Zeros and an allocator make the start of a file. */
typedef struct {
    const JrAllocator *allocator;
    uint64_t offset; /* of the current part: the header, or a record */
    uint32_t size;   /* of that part; 0 until its prefix has come */
    uint32_t seen;   /* how much of it has come */
    uint32_t wanted; /* how much of it is kept in `kept` */
    uint8_t *kept;
    size_t capacity;
    bool stopped;
    bool is_from_v8;
    bool may_lack_header; /* the caller's to set, for bytes that may continue another writer's */
} JrJitdump;

/* Whether a file starts as a jitdump does, in either byte order. */
bool jr_is_jitdump(const void *bytes, size_t size);

void jr_jitdump_feed(JrJitdump *dump, const JrSymbolSink *sink, const void *bytes, size_t size);

/* No more will come: rejects a record that was cut off. */
void jr_jitdump_finish(JrJitdump *dump, const JrSymbolSink *sink);

/* Leaves the start of a file. */
void jr_jitdump_free(JrJitdump *dump);

#endif
