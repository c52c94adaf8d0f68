/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sink for the symbol parsers that checks its contract, and hashes all that it is told. */
#ifndef TESTS_FUZZ_DIGEST_H
#define TESTS_FUZZ_DIGEST_H

#include "jitreg/base/bytes.h"
#include "jitreg/registry/published.h"
#include "tests/fuzz/fuzz.h"

static inline void digest_add(void *digest, uint64_t value)
{
    *(uint64_t *)digest = jr_mix(*(uint64_t *)digest + 1) ^ value;
}

static inline void digest_symbol(void *digest, const JrSymbol *symbol)
{
    assert(symbol->start < symbol->end);
    assert(symbol->name_size > 0 && symbol->name_size <= JR_RAW_NAME_MAX);
    digest_add(digest, jr_hash(symbol->name, symbol->name_size));
    digest_add(digest, symbol->start);
    digest_add(digest, symbol->end);
}

static inline void digest_reject(void *digest, uint64_t position, const char *cause)
{
    digest_add(digest, position ^ jr_hash(cause, jr_length(cause)));
}

static inline void digest_move(void *digest, uint32_t pid, uint64_t from, uint64_t to)
{
    digest_add(digest, pid ^ jr_mix(from) ^ to);
}

static inline void digest_bytes(void *digest, JrCursor body)
{
    digest_add(digest, jr_cursor_left(&body) ? jr_hash(body.bytes, body.size) : 0);
}

static inline JrSymbolSink digest_sink(uint64_t *digest)
{
    return (JrSymbolSink){.symbol = digest_symbol,
                          .reject = digest_reject,
                          .move = digest_move,
                          .lines = digest_bytes,
                          .unwind = digest_bytes,
                          .context = digest};
}

#endif
