/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A streaming parser of perf maps: lines of `START SIZE name`, with the numbers in hex.
 *
 * It takes CRLF, a byte order mark, tabs, `0x` and blank lines. How the input is cut into pieces
 * makes no difference, and it allocates nothing. */
#ifndef JITREG_REGISTRY_PERF_MAP_H
#define JITREG_REGISTRY_PERF_MAP_H

#include "jitreg/registry/published.h"

enum {
    JR_PERF_MAP_LINE_MAX = JR_RAW_NAME_MAX + 256 /* the rest of a longer line is dropped */
};

/* All zeros is the start of a file. */
typedef struct {
    uint64_t lines; /* finished so far */
    size_t held;    /* bytes of the unfinished line */
    char line[JR_PERF_MAP_LINE_MAX];
} JrPerfMap;

/* With a NULL sink it only keeps its place, which is much quicker. */
void jr_perf_map_feed(JrPerfMap *map, const JrSymbolSink *sink, const void *bytes, size_t size);

/* No more will come: takes a last line that has no newline. */
void jr_perf_map_finish(JrPerfMap *map, const JrSymbolSink *sink);

#endif
