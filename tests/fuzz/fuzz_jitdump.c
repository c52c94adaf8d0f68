/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A jitdump must read the same whole and in pieces, in memory that its real size bounds. */
#include "jitreg/registry/jitdump.h"
#include "tests/fuzz/digest.h"

static uint64_t parse(const uint8_t *data, size_t size, size_t piece)
{
    uint64_t digest = 0;
    JrSymbolSink sink = digest_sink(&digest);
    JrJitdump dump = {.allocator = &fuzz_heap};
    for (size_t at = 0; at < size; at += piece)
        jr_jitdump_feed(&dump, &sink, data + at, piece < size - at ? piece : size - at);
    jr_jitdump_finish(&dump, &sink);
    assert(dump.capacity <= 2 * size + 4);
    jr_jitdump_free(&dump);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    assert(parse(data, size, size) == parse(data, size, size % 37 + 1));
    return 0;
}
