/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parsers of perf maps, jitdumps and ELF objects find, and where they send it. */
#ifndef JITREG_REGISTRY_PUBLISHED_H
#define JITREG_REGISTRY_PUBLISHED_H

#include "jitreg/base/cursor.h"
#include "jitreg/base/text.h"

enum {
    /* Bytes of a name that a parser hands on: jr_text_cut looks three past its limit. */
    JR_RAW_NAME_MAX = JR_NAME_MAX + 3
};

/* The name is not empty, not escaped and not NUL-terminated, and start < end. */
typedef struct {
    const char *name;
    size_t name_size;
    uint64_t start;
    uint64_t end;
    uint32_t pid;       /* of the writer; 0 where the format does not say */
    bool hints_at_bias; /* the writer looks like one that adds 0x40 to the addresses of lines */
} JrSymbol;

/* Pointers are valid during the call. Only `symbol` and `reject` must be set. */
typedef struct {
    void (*symbol)(void *context, const JrSymbol *symbol);
    /* Something was skipped. `position` is a map's line, from 1, or else a byte offset. `cause` is
     * a string constant. */
    void (*reject)(void *context, uint64_t position, const char *cause);

    /* The rest come from jitdumps only. */
    void (*header)(void *context); /* what follows may be another producer's */
    void (*move)(void *context, uint32_t pid, uint64_t from, uint64_t to);
    /* These two get all of a record after its 16-byte prefix, unchecked. For one that is
     * rejected for its size they get a cursor that has failed. */
    void (*lines)(void *context, JrCursor body);
    void (*unwind)(void *context, JrCursor body);
    void *context;
} JrSymbolSink;

/* Sends `size` bytes at `symbol.start` on as a symbol, or else rejects them. */
static inline void jr_publish(const JrSymbolSink *sink, uint64_t position, JrSymbol symbol,
                              uint64_t size)
{
    symbol.end = symbol.start + size;
    if (symbol.name_size > JR_RAW_NAME_MAX)
        symbol.name_size = JR_RAW_NAME_MAX;
    if (symbol.end < symbol.start)
        sink->reject(sink->context, position, "the range passes the end of the address space");
    else if (symbol.name_size == 0)
        sink->reject(sink->context, position, "the name is missing");
    else if (size > 0) /* runtimes do list empty stubs, which name nothing */
        sink->symbol(sink->context, &symbol);
}

#endif
