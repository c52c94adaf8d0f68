/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Perfetto's protocol buffer: one sequence of TrackEvent packets, with interned names. */
#include <stdlib.h>

#include "jitreg/cli/console/value_text.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/protobuf.h"
#include "jitreg/cli/export/timeline.h"

/* Field numbers, by message. */
enum {
    TRACE_PACKET = 1,

    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE = 10,
    PACKET_EVENT = 11,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_TRACK = 60,

    EVENT_CATEGORY_ID = 3,
    EVENT_ANNOTATION = 4,
    EVENT_TYPE = 9,
    EVENT_NAME_ID = 10,
    EVENT_TRACK = 11,
    EVENT_NAME = 23,

    ANNOTATION_TEXT = 6,
    ANNOTATION_NAME = 10,

    INTERNED_CATEGORY = 1,
    INTERNED_NAME = 2,
    ENTRY_ID = 1,
    ENTRY_TEXT = 2,

    TRACK_ID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,

    PROCESS_PID = 1,
    PROCESS_NAME = 6,

    THREAD_PID = 1,
    THREAD_TID = 2,
    THREAD_NAME = 5,
};

enum {
    STATE_CLEARED = 1,
    STATE_NEEDED = 2,
};

enum {
    SLICE_BEGIN = 1,
    SLICE_END = 2,
    INSTANT = 3,
};

/* Perfetto nests 255 slices, and later versions 512. It drops the start of a deeper one but not the
 * end, which then ends the wrong slice. */
enum {
    LEVELS = 255 - 2
};

typedef struct {
    const JrFunctions *functions;
    JrViewer viewer;
    JrBuffer out;
    bool *interned; /* by function */
    size_t capacity;
    uint64_t *instants; /* by lane: one more than the time of its last */
    size_t instant_capacity;
} Perfetto;

static size_t open_packet(JrBuffer *out, unsigned flags)
{
    size_t packet = jr_proto_open(out, TRACE_PACKET);
    jr_proto_number(out, PACKET_SEQUENCE, 1);
    if (flags)
        jr_proto_number(out, PACKET_FLAGS, flags);
    return packet;
}

static void write_packet(Perfetto *perfetto, size_t packet)
{
    jr_proto_close(&perfetto->out, packet);
    jr_viewer_add_bytes(&perfetto->viewer, jr_buffer_write(&perfetto->out));
}

static void add_entry(JrBuffer *out, unsigned field, uint64_t id, const char *text)
{
    size_t entry = jr_proto_open(out, field);
    jr_proto_number(out, ENTRY_ID, id);
    jr_proto_text(out, ENTRY_TEXT, text);
    jr_proto_close(out, entry);
}

static void start_sequence(Perfetto *perfetto)
{
    JrBuffer *out = &perfetto->out;
    size_t packet = open_packet(out, STATE_CLEARED);
    size_t interned = jr_proto_open(out, PACKET_INTERNED);
    for (JrCategory category = 0; category < JR_CATEGORIES; category++)
        add_entry(out, INTERNED_CATEGORY, category + 1, jr_category_name(category));
    jr_proto_close(out, interned);
    write_packet(perfetto, packet);
}

static void write_lane(void *context, const JrLane *lane, const char *name)
{
    Perfetto *perfetto = context;
    JrBuffer *out = &perfetto->out;
    if (lane->number == 1)
        start_sequence(perfetto);
    size_t packet = open_packet(out, 0);
    size_t track = jr_proto_open(out, PACKET_TRACK);
    jr_proto_number(out, TRACK_ID, lane->number);
    if (lane->kind == JR_LANE_PROCESS) {
        size_t process = jr_proto_open(out, TRACK_PROCESS);
        jr_proto_number(out, PROCESS_PID, lane->pid);
        jr_proto_text(out, PROCESS_NAME, name);
        jr_proto_close(out, process);
    } else if (lane->kind == JR_LANE_THREAD) {
        size_t thread = jr_proto_open(out, TRACK_THREAD);
        jr_proto_number(out, THREAD_PID, lane->pid);
        jr_proto_number(out, THREAD_TID, lane->tid);
        jr_proto_text(out, THREAD_NAME, name);
        jr_proto_close(out, thread);
    } else {
        jr_proto_text(out, TRACK_NAME, name);
        jr_proto_number(out, TRACK_PARENT, lane->process);
    }
    jr_proto_close(out, track);
    write_packet(perfetto, packet);
}

static void intern(Perfetto *perfetto, uint32_t function)
{
    JR_COVER(perfetto->interned, perfetto->capacity, function);
    if (perfetto->interned[function])
        return;
    perfetto->interned[function] = true;
    JrBuffer *out = &perfetto->out;
    size_t interned = jr_proto_open(out, PACKET_INTERNED);
    add_entry(out, INTERNED_NAME, function, jr_function_name(perfetto->functions, function));
    jr_proto_close(out, interned);
}

static size_t open_event(JrBuffer *out, unsigned type, const JrLane *lane, uint64_t time)
{
    jr_proto_number(out, PACKET_TIMESTAMP, time);
    size_t event = jr_proto_open(out, PACKET_EVENT);
    jr_proto_number(out, EVENT_TYPE, type);
    jr_proto_number(out, EVENT_TRACK, lane->number);
    return event;
}

static void annotate(JrBuffer *out, const char *name, const char *text)
{
    size_t annotation = jr_proto_open(out, EVENT_ANNOTATION);
    jr_proto_text(out, ANNOTATION_NAME, name);
    jr_proto_text(out, ANNOTATION_TEXT, text);
    jr_proto_close(out, annotation);
}

static void write_edge(void *context, const JrEdge *edge)
{
    Perfetto *perfetto = context;
    JrBuffer *out = &perfetto->out;
    size_t packet = open_packet(out, STATE_NEEDED);
    if (edge->begins)
        intern(perfetto, edge->function);
    size_t event = open_event(out, edge->begins ? SLICE_BEGIN : SLICE_END, edge->lane, edge->time);
    if (edge->begins) {
        jr_proto_number(out, EVENT_CATEGORY_ID, edge->category + 1);
        jr_proto_number(out, EVENT_NAME_ID, edge->function);
    }
    for (size_t i = 0; edge->values && i < edge->values->count; i++)
        annotate(out, jr_edge_value_name(edge, i).text,
                 jr_value_text(&edge->values->items[i]).text);
    jr_proto_close(out, event);
    write_packet(perfetto, packet);
}

static void write_instant_as(Perfetto *perfetto, unsigned type, const JrInstant *instant)
{
    JrBuffer *out = &perfetto->out;
    size_t packet = open_packet(out, STATE_NEEDED);
    size_t event = open_event(out, type, instant->lane, instant->time);
    jr_proto_number(out, EVENT_CATEGORY_ID, instant->category + 1);
    jr_proto_text(out, EVENT_NAME, instant->name);
    if (instant->range)
        annotate(out, "range", instant->range);
    jr_proto_close(out, event);
    write_packet(perfetto, packet);
}

/* Later versions of Perfetto nest an instant in the one before it if both have one time. A slice of
 * no length looks the same, and does not nest. */
static void write_instant(void *context, const JrInstant *instant)
{
    Perfetto *perfetto = context;
    JR_COVER(perfetto->instants, perfetto->instant_capacity, instant->lane->number);
    uint64_t *last = &perfetto->instants[instant->lane->number];
    bool would_nest = *last == instant->time + 1;
    *last = instant->time + 1;
    write_instant_as(perfetto, would_nest ? SLICE_BEGIN : INSTANT, instant);
    if (would_nest)
        write_edge(perfetto, &(JrEdge){.lane = instant->lane, .time = instant->time});
}

void jr_export_perfetto(JrReading *reading, const JrOptions *options)
{
    /* The page has about 2 GB, and a trace swells up to four times as it loads. */
    Perfetto perfetto = {.functions = &reading->functions,
                         .viewer = {.name = "Perfetto", .size_max = 512 * JR_MIB}};
    JrTimelineWriter writer = {write_lane, write_edge, write_instant, &perfetto,
                               NULL,       false,      LEVELS};
    jr_timeline_read(reading, options, writer);
    free(perfetto.out.bytes);
    free(perfetto.interned);
    free(perfetto.instants);
}
