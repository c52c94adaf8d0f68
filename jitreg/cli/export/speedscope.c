/* SPDX-License-Identifier: GPL-2.0-or-later */
/* speedscope's JSON: an "evented" profile for each lane. A trace interleaves its lanes and this
 * format does not, so they wait in a temporary file, each as a chain of blocks. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/timeline.h"
#include "jitreg/cli/files/spool.h"

enum {
    BLOCK_EVENTS = 127,
    EVENT_SIZE_LEAST = sizeof "{'type':'O','frame':0,'at':0},\n" - 1,
};

typedef struct {
    uint64_t time;
    uint32_t frame;
    uint32_t opens;
} Event;

typedef struct {
    uint64_t next; /* its offset */
    uint64_t count;
    Event events[BLOCK_EVENTS];
} Block;

typedef struct {
    char *name;
    uint64_t first; /* the offsets of its first block, and of the one being filled */
    uint64_t last;
    uint64_t start;
    uint64_t end;
    Block *block; /* NULL while it has no events */
} Profile;

typedef struct {
    const JrReading *reading;
    JrViewer viewer;
    int spool;
    uint64_t spool_size;
    Profile *profiles; /* by lane */
    size_t capacity;
    JrMap frames; /* a function, to its place in `functions` plus one */
    uint32_t *functions;
    size_t function_capacity;
} Speedscope;

static void add_lane(void *context, const JrLane *lane, const char *name)
{
    Speedscope *scope = context;
    const JrReading *reading = scope->reading;
    JR_COVER(scope->profiles, scope->capacity, lane->number);
    scope->profiles[lane->number].name = jr_format(
        "%s%s%s%s", reading->several ? reading->label : "", reading->several ? ", " : "", name,
        jr_trace_has_timeline(&reading->trace) ? "" : ", summed: not in time order");
}

static uint32_t find_frame(Speedscope *scope, uint32_t function)
{
    size_t place = jr_map_get(&scope->frames, function);
    if (!place) {
        place = scope->frames.count + 1;
        JR_COVER(scope->functions, scope->function_capacity, place - 1);
        scope->functions[place - 1] = function;
        jr_map_put(&scope->frames, &jr_heap, function, place);
    }
    return (uint32_t)place - 1;
}

static uint64_t reserve_block(Speedscope *scope)
{
    scope->spool_size += sizeof(Block);
    return scope->spool_size - sizeof(Block);
}

static void add_edge(void *context, const JrEdge *edge)
{
    Speedscope *scope = context;
    Profile *profile = &scope->profiles[edge->lane->number];
    if (!profile->block) {
        profile->block = jr_alloc(&jr_heap, 1, sizeof(Block));
        profile->first = profile->last = reserve_block(scope);
        profile->start = edge->time;
    }
    Block *block = profile->block;
    if (block->count == BLOCK_EVENTS) {
        block->next = reserve_block(scope);
        jr_spool_write(scope->spool, profile->last, block, sizeof *block);
        profile->last = block->next;
        block->count = 0;
    }
    block->events[block->count++] =
        (Event){edge->time, find_frame(scope, edge->function), edge->begins};
    profile->end = edge->time;
    jr_viewer_add_bytes(&scope->viewer, EVENT_SIZE_LEAST);
}

static void write_block(Speedscope *scope, JrBuffer *out, const Block *block, bool is_first)
{
    for (const Event *event = block->events; event < block->events + block->count; event++) {
        jr_buffer_text(out, is_first && event == block->events ? "\n" : ",\n");
        jr_buffer_text(out,
                       event->opens ? "{\"type\":\"O\",\"frame\":" : "{\"type\":\"C\",\"frame\":");
        jr_buffer_number(out, event->frame);
        jr_buffer_text(out, ",\"at\":");
        jr_buffer_number(out, event->time);
        jr_buffer_text(out, "}");
    }
    size_t size = jr_buffer_write(out);
    size_t counted = block->count * EVENT_SIZE_LEAST;
    jr_viewer_add_bytes(&scope->viewer, size > counted ? size - counted : 0);
}

static void write_profile(Speedscope *scope, JrBuffer *out, const Profile *profile)
{
    fputs("{\"type\":\"evented\",\"name\":", stdout);
    jr_print_json(profile->name);
    printf(",\"unit\":\"%s\",\"startValue\":%" PRIu64 ",\"endValue\":%" PRIu64 ",\"events\":[",
           scope->reading->clock == JR_CLOCK_INSTR ? "none" : "nanoseconds", profile->start,
           profile->end);
    Block block;
    for (uint64_t offset = profile->first; offset != profile->last; offset = block.next) {
        jr_spool_read(scope->spool, offset, &block, sizeof block);
        write_block(scope, out, &block, offset == profile->first);
        jr_progress("writing", offset, scope->spool_size);
    }
    write_block(scope, out, profile->block, profile->first == profile->last);
    fputs("]}", stdout);
}

/* speedscope takes frames of one name and file for one function. */
static void write_frame(const JrFunctions *functions, uint32_t number)
{
    const JrFunction *function = &functions->items[number];
    fputs("{\"name\":", stdout);
    jr_print_json(jr_function_name(functions, number));
    if (function->file || function->object) {
        fputs(",\"file\":", stdout);
        jr_print_json(
            jr_functions_text(functions, function->file ? function->file : function->object));
    }
    if (function->file && function->line)
        printf(",\"line\":%" PRIu64, function->line);
    putchar('}');
}

static void write_file(Speedscope *scope)
{
    fputs("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
          "\"exporter\":\"jitreg@" PACKAGE_VERSION "\",\"name\":",
          stdout);
    jr_print_json(scope->reading->command);
    fputs(",\n\"shared\":{\"frames\":[", stdout);
    for (size_t i = 0; i < scope->frames.count; i++) {
        fputs(i ? ",\n" : "\n", stdout);
        write_frame(&scope->reading->functions, scope->functions[i]);
    }
    fputs("]},\n\"profiles\":[", stdout);
    JrBuffer out = {0};
    const char *separator = "\n";
    for (size_t i = 0; i < scope->capacity; i++) {
        if (!scope->profiles[i].block)
            continue;
        fputs(separator, stdout);
        write_profile(scope, &out, &scope->profiles[i]);
        separator = ",\n";
    }
    puts("]}");
    free(out.bytes);
}

void jr_export_speedscope(JrReading *reading, const JrOptions *options)
{
    Speedscope scope = {.reading = reading,
                        .viewer = {.name = "speedscope", .size_max = 256 * JR_MIB},
                        .spool = jr_spool_open()};
    jr_timeline_read(reading, options,
                     (JrTimelineWriter){add_lane, add_edge, NULL, &scope, &scope.viewer, true, 0});
    write_file(&scope);
    for (size_t i = 0; i < scope.capacity; i++) {
        free(scope.profiles[i].name);
        free(scope.profiles[i].block);
    }
    free(scope.profiles);
    free(scope.functions);
    jr_map_free(&scope.frames, &jr_heap);
    close(scope.spool);
}
