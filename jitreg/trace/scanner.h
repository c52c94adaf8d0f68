/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding a file's chunks in order, past any damage, in constant memory. */
#ifndef JITREG_TRACE_SCANNER_H
#define JITREG_TRACE_SCANNER_H

#include "jitreg/trace/decoder.h"

/* Random access to the file. Nothing is asked for beyond `size`. */
typedef struct {
    bool (*read)(void *context, uint64_t offset, void *to, size_t size);
    void *context;
    uint64_t size;
} JrByteSource;

typedef struct {
    bool found;
    uint64_t offset; /* of the first damage */
    uint64_t chunks; /* how many were lost, at least */
} JrDamage;

typedef struct {
    JrCursor operations; /* valid until the scanner's next call; empty in a chunk of another kind */
    uint64_t offset;     /* of the operations in the file */
    uint64_t time;
    bool has_facts;
    bool after_gap;
    bool verified; /* false for a last chunk that is unsealed or cut short */
    bool cut;
    bool compressed;
    bool lacks_end; /* it could not be expanded past `operations` */
} JrChunk;

typedef struct {
    JrByteSource source;
    uint64_t offset;   /* where the next chunk should start */
    uint64_t sequence; /* the number that it should have */
    uint64_t wasted;   /* bytes checked in vain */
    JrDamage damage;
    bool ended;
    bool io_error;
    uint8_t needs; /* if not 0, the later version that the chunk at `offset` needs */
    uint8_t buffer[JR_CHUNK_MAX];
    uint8_t expanded[JR_CHUNK_MAX - sizeof(JrChunkHeader)];
    uint8_t window[4096];
} JrScanner;

void jr_scanner_start(JrScanner *scanner, JrByteSource source, uint64_t first_chunk);

/* False at the end of the file, after an I/O error, and at a chunk that needs a later version. */
bool jr_scanner_next(JrScanner *scanner, JrChunk *chunk);

/* JR_READ_OK unless one of the last two has happened. */
JrReadStatus jr_scanner_status(const JrScanner *scanner);

/* Steps over chunks that hold no facts, reading only their headers. Damage in them goes unseen. */
void jr_scanner_skip_to_facts(JrScanner *scanner);

/* To be called once a chunk's operations are decoded. True if some were lost as malformed. */
bool jr_scanner_check_rest(JrScanner *scanner, const JrChunk *chunk);

#endif
