/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays the traces on a command line into a command. */
#include "jitreg/cli/reading.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "jitreg/cli/filter.h"
#include "jitreg/cli/health.h"
#include "jitreg/cli/heap.h"
#include "jitreg/cli/input.h"
#include "jitreg/cli/output.h"
#include "jitreg/cli/print.h"

JrReading jr_reading_new(void)
{
    return (JrReading){.functions.allocator = &jr_heap, .complete = true};
}

void jr_reading_free(JrReading *reading)
{
    jr_functions_free(&reading->functions);
}

static bool read_input(void *context, uint64_t offset, void *to, size_t size)
{
    const JrInput *input = context;
    if (ferror(stdout))
        jr_output_check();
    jr_progress("reading", offset, input->size);
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(input->descriptor, (char *)to + done, size - done, (off_t)(offset + done));
        if (got == 0)
            jr_fail("%s became shorter while it was read; has its program just ended?",
                    input->name);
        if (got < 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

static void check_mode(const JrReading *reading, const JrOptions *options, JrNeeds needs)
{
    JrMode mode = reading->trace.header.mode;
    if (needs != JR_NEEDS_NOTHING && mode == JR_MODE_BBV)
        jr_fail("%s was recorded with --mode=bbv, which keeps no calls; `jitreg info` describes it",
                reading->name);
    if (needs == JR_NEEDS_TIMELINE && !jr_trace_has_timeline(&reading->trace))
        jr_fail("%s was recorded with --mode=%s, which keeps no single calls; use `jitreg report` "
                "or `jitreg tree`, or record with --mode=trace",
                reading->name, jr_mode_name(mode));
    if (mode == JR_MODE_PROFILE && (options->filter.from.option || options->filter.to.option))
        jr_fail("%s was recorded with --mode=profile, which keeps no times for --time-range",
                reading->name);
}

static void admit(JrReading *reading, JrNeeds needs)
{
    const JrFileHeader *header = &reading->trace.header;
    bool sampled = header->mode == JR_MODE_SAMPLE;
    if (reading->count++ == 0 || needs == JR_NEEDS_NOTHING) {
        reading->clock = header->clock;
        reading->mode = header->mode;
        reading->sampled = sampled;
    } else if (reading->clock != header->clock || reading->sampled != sampled) {
        jr_fail("%s (%s mode, %s clock) does not measure what the first trace does (%s mode, %s "
                "clock)",
                reading->name, jr_mode_name(header->mode), jr_clock_name(header->clock),
                jr_mode_name(reading->mode), jr_clock_name(reading->clock));
    }
}

static void read_one(JrReading *reading, const char *path, const JrOptions *options,
                     JrFilter *filter, const JrConsumer *consumer)
{
    JrInput input = jr_input_open(path);
    JrTrace *trace = &reading->trace;
    JrSource source = {read_input, &input, input.size};
    reading->name = input.name;
    jr_health_require(input.name, trace, jr_trace_open(trace, source, &reading->functions));
    check_mode(reading, options, consumer->needs);
    admit(reading, consumer->needs);

    JrPlayOptions play = {.to = JR_TIME_MAX, .split_lines = consumer->split_lines};
    play.from = jr_time_on_clock(options->filter.from, reading->clock);
    if (options->filter.to.option)
        play.to = jr_time_on_clock(options->filter.to, reading->clock);
    JrSink sink = jr_filter_sink(filter, trace, consumer->sink);
    if (consumer->begin)
        consumer->begin(consumer->sink.context);
    jr_health_require(input.name, trace, jr_play(trace, play, sink, &reading->played));
    reading->complete &= jr_trace_is_complete(trace);
    if (consumer->end)
        consumer->end(consumer->sink.context);

    jr_health_warn(input.name, trace, &reading->played);
    if (play.from > reading->played.end_time)
        jr_warn("%s ends at %s, before the time asked for", input.name,
                jr_amount(reading->played.end_time, reading->clock).text);
    jr_trace_close(trace);
    close(input.descriptor);
}

void jr_read(JrReading *reading, const JrOptions *options, JrConsumer consumer)
{
    JrFilter *filter = jr_filter_new(&options->filter, &reading->functions);
    reading->several = options->traces.count > 1;
    for (size_t i = 0; i < options->traces.count; i++)
        read_one(reading, options->traces.items[i], options, filter, &consumer);
    if (options->traces.count == 0) {
        char *path = jr_input_default();
        read_one(reading, path, options, filter, &consumer);
        free(path);
    }
    jr_filter_finish(filter);
}
