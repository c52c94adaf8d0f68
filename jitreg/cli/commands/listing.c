/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Listing a perf map or jitdump. */
#include "jitreg/cli/commands/listing.h"

#include <inttypes.h>
#include <stdio.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/terminal.h"
#include "jitreg/registry/jitdump.h"
#include "jitreg/registry/perf_map.h"
#include "jitreg/registry/registry.h"

enum {
    MOST_WARNINGS = 20
};

typedef struct {
    JrStream *stream;
    bool is_dump;
    uint64_t rejected;
    JrRegistry registry;
} Listing;

void jr_stream_advance(JrStream *stream)
{
    stream->size = jr_unpack(stream->unpacker, stream->block, sizeof stream->block);
}

void jr_list_entry(uint64_t start, uint64_t end, const char *name)
{
    printf("%" PRIx64 "\t%" PRIx64 "\t%s\n", start, end, name);
}

static void on_reject(void *context, uint64_t position, const char *cause)
{
    Listing *listing = context;
    if (listing->rejected++ < MOST_WARNINGS)
        jr_warn("%s: %s %" PRIu64 ": %s", listing->stream->name,
                listing->is_dump ? "offset" : "line", position, cause);
}

static void on_symbol(void *context, const JrSymbol *symbol)
{
    Listing *listing = context;
    JrRegistration entry = {.name = symbol->name,
                            .name_size = symbol->name_size,
                            .start = symbol->start,
                            .end = symbol->end};
    JrRegistryStatus status = jr_registry_add(&listing->registry, &entry);
    if (status != JR_REGISTRY_OK)
        jr_fail("%s: %s", listing->stream->name, jr_registry_cause(status));
}

static void on_move(void *context, uint32_t pid, uint64_t from, uint64_t to)
{
    (void)pid;
    jr_registry_move(&((Listing *)context)->registry, from, to);
}

static void parse(Listing *listing)
{
    JrStream *stream = listing->stream;
    JrSymbolSink sink = {
        .symbol = on_symbol, .reject = on_reject, .move = on_move, .context = listing};
    JrPerfMap map = {0};
    JrJitdump dump = {.allocator = &jr_heap};
    listing->is_dump = jr_is_jitdump(stream->block, stream->size);
    for (; stream->size > 0 && !dump.stopped; jr_stream_advance(stream)) {
        if (listing->is_dump)
            jr_jitdump_feed(&dump, &sink, stream->block, stream->size);
        else
            jr_perf_map_feed(&map, &sink, stream->block, stream->size);
    }
    jr_perf_map_finish(&map, &sink);
    jr_jitdump_finish(&dump, &sink);
    jr_jitdump_free(&dump);
}

void jr_list_published(JrStream *stream)
{
    Listing *listing = &(Listing){.stream = stream};
    jr_registry_init(&listing->registry, &jr_heap, (JrRegistryHost){0});
    parse(listing);
    const JrTable *live = &listing->registry.live;
    const char *problem = jr_unpacker_problem(stream->unpacker);
    if (problem && live->count == 0)
        jr_fail("cannot read %s: %s", stream->name, problem);
    if (listing->rejected && live->count == 0)
        jr_fail("%s has no good entry; is it a perf map, a jitdump or a trace?", stream->name);
    if (problem)
        jr_warn("%s: %s; reading what came before", stream->name, problem);
    if (listing->rejected > MOST_WARNINGS)
        jr_warn("%s: %" PRIu64 " were skipped in all", stream->name, listing->rejected);
    if (live->count == 0)
        jr_inform("%s holds no entries", stream->name);

    jr_terminal_page();
    JrPlace place = {0};
    for (const JrSlot *piece; (piece = jr_table_at(live, place));
         place = jr_table_next(live, place))
        jr_list_entry(piece->start, piece->end, ((const JitEntry *)piece->item)->name);
    jr_registry_free(&listing->registry);
}
