/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A perf map must read the same whole and in pieces, and after a part that was passed over. */
#include "jitreg/registry/perf_map.h"
#include "tests/fuzz/digest.h"

static uint64_t parse(const uint8_t *data, size_t size, size_t piece)
{
    uint64_t digest = 0;
    JrSymbolSink sink = digest_sink(&digest);
    JrPerfMap map = {0};
    for (size_t at = 0; at < size; at += piece)
        jr_perf_map_feed(&map, &sink, data + at, piece < size - at ? piece : size - at);
    jr_perf_map_finish(&map, &sink);
    return digest;
}

/* Gives what the second half yields, after the first was parsed or else only passed over. */
static uint64_t parse_rest(const uint8_t *data, size_t size, bool passes_over)
{
    uint64_t digest = 0;
    JrSymbolSink sink = digest_sink(&digest);
    JrPerfMap map = {0};
    jr_perf_map_feed(&map, passes_over ? NULL : &sink, data, size / 2);
    digest = 0;
    jr_perf_map_feed(&map, &sink, data + size / 2, size - size / 2);
    jr_perf_map_finish(&map, &sink);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    assert(parse(data, size, size) == parse(data, size, size % 37 + 1));
    assert(parse_rest(data, size, true) == parse_rest(data, size, false));
    return 0;
}
