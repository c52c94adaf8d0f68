/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chrome's Trace Event Format: JSON, with one event a line. */
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/value_text.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/timeline.h"

typedef struct {
    const JrFunctions *functions;
    JrViewer viewer;
    JrBuffer out;
} Chrome;

static void open_event(Chrome *chrome, const char *phase, const JrLane *lane, const char *name)
{
    JrBuffer *out = &chrome->out;
    jr_buffer_text(out, chrome->viewer.size ? ",\n" : "{\"traceEvents\":[\n");
    jr_buffer_text(out, "{\"ph\":\"");
    jr_buffer_text(out, phase);
    jr_buffer_text(out, "\",\"pid\":");
    jr_buffer_number(out, lane->pid);
    jr_buffer_text(out, ",\"tid\":");
    jr_buffer_number(out, lane->tid);
    jr_buffer_text(out, ",\"name\":");
    jr_buffer_json(out, name);
}

/* The format's unit is the microsecond. */
static void add_moment(JrBuffer *out, uint64_t time, JrCategory category)
{
    const char decimals[] = {'.', '0' + time / 100 % 10, '0' + time / 10 % 10, '0' + time % 10};
    jr_buffer_text(out, ",\"ts\":");
    jr_buffer_number(out, time / 1000);
    jr_buffer_add(out, decimals, sizeof decimals);
    jr_buffer_text(out, ",\"cat\":");
    jr_buffer_json(out, jr_category_name(category));
}

static void add_argument(JrBuffer *out, const char *key, const char *value)
{
    jr_buffer_text(out, ",\"args\":{");
    jr_buffer_json(out, key);
    jr_buffer_text(out, ":");
    jr_buffer_json(out, value);
    jr_buffer_text(out, "}");
}

/* As strings, since a JSON number holds neither 64 bits nor a NaN. */
static void add_values(JrBuffer *out, const JrEdge *edge)
{
    for (size_t i = 0; i < edge->values->count; i++) {
        jr_buffer_text(out, i ? "," : ",\"args\":{");
        jr_buffer_json(out, jr_edge_value_name(edge, i).text);
        jr_buffer_text(out, ":");
        jr_buffer_json(out, jr_value_text(&edge->values->items[i]).text);
    }
    jr_buffer_text(out, "}");
}

static void write_event(Chrome *chrome)
{
    jr_buffer_text(&chrome->out, "}");
    jr_viewer_add_bytes(&chrome->viewer, jr_buffer_write(&chrome->out));
}

static void write_lane(void *context, const JrLane *lane, const char *name)
{
    Chrome *chrome = context;
    open_event(chrome, "M", lane, lane->kind == JR_LANE_PROCESS ? "process_name" : "thread_name");
    add_argument(&chrome->out, "name", name);
    write_event(chrome);
}

/* An end may leave out its name, but some viewers pair the two by it. */
static void write_edge(void *context, const JrEdge *edge)
{
    Chrome *chrome = context;
    open_event(chrome, edge->begins ? "B" : "E", edge->lane,
               jr_function_name(chrome->functions, edge->function));
    add_moment(&chrome->out, edge->time, edge->category);
    if (edge->values)
        add_values(&chrome->out, edge);
    write_event(chrome);
}

static void write_instant(void *context, const JrInstant *instant)
{
    Chrome *chrome = context;
    open_event(chrome, "i", instant->lane, instant->name);
    add_moment(&chrome->out, instant->time, instant->category);
    jr_buffer_text(&chrome->out,
                   instant->lane->kind == JR_LANE_PROCESS ? ",\"s\":\"p\"" : ",\"s\":\"t\"");
    if (instant->range)
        add_argument(&chrome->out, "range", instant->range);
    write_event(chrome);
}

void jr_export_chrome(JrReading *reading, const JrOptions *options)
{
    Chrome chrome = {.functions = &reading->functions,
                     .viewer = {.name = "a viewer of JSON", .size_max = 256 * JR_MIB}};
    /* Other viewers take any depth, so no lane is split for this one. */
    JrViewer perfetto = {.name = "Perfetto 47", .depth_max = 255};
    JrTimelineWriter writer = {write_lane, write_edge, write_instant, &chrome, &perfetto, false, 0};
    jr_timeline_read(reading, options, writer);
    printf("\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"clock\":\"%s\",\"complete\":%s}}\n",
           jr_clock_name(reading->clock), reading->complete ? "true" : "false");
    free(chrome.out.bytes);
}
