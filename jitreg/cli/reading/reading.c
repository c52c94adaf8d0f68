/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays the traces on a command line into a command. */
#include "jitreg/cli/reading/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/files/input.h"
#include "jitreg/cli/files/output.h"
#include "jitreg/cli/reading/filter.h"
#include "jitreg/cli/reading/health.h"
#include "jitreg/cli/reading/relatives.h"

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

static void check_code(const JrReading *reading, const JrFilterOptions *filter, JrNeeds needs)
{
    if (needs != JR_NEEDS_TOTALS && needs != JR_NEEDS_CODE && needs != JR_NEEDS_NOTHING)
        jr_fail("%s was recorded with --mode=code, which keeps no call stacks; use `jitreg "
                "annotate` or `jitreg report`, or record with --mode=%s",
                reading->name, needs == JR_NEEDS_CALLS ? "profile" : "trace");
    const char *option = filter->from.option || filter->to.option ? "--time-range"
                         : filter->min_duration.value             ? "--min-duration"
                         : filter->depth                          ? "--depth"
                                                                  : NULL;
    if (option)
        jr_fail("%s was recorded with --mode=code, which keeps no times or call stacks for %s",
                reading->name, option);
}

static void check_mode(const JrReading *reading, const JrOptions *options, JrNeeds needs)
{
    JrMode mode = reading->trace.header.mode;
    if (mode == JR_MODE_CODE)
        check_code(reading, &options->filter, needs);
    else if (needs == JR_NEEDS_CODE)
        jr_fail("%s was recorded with --mode=%s, which does not count each instruction; record "
                "with --mode=code",
                reading->name, jr_mode_name(mode));
    if (mode == JR_MODE_BBV && (needs == JR_NEEDS_NOTHING || needs == JR_NEEDS_EVENTS))
        return;
    if (mode == JR_MODE_BBV)
        jr_fail(
            "%s was recorded with --mode=bbv, which keeps no calls; `jitreg info` describes it, "
            "and `jitreg dump` lists its marks",
            reading->name);
    if ((needs == JR_NEEDS_TIMELINE || needs == JR_NEEDS_EVENTS) &&
        !jr_trace_has_timeline(&reading->trace))
        jr_fail("%s was recorded with --mode=%s, which keeps no single calls; use `jitreg report`, "
                "`jitreg tree` or a flame graph, or record with --mode=trace",
                reading->name, jr_mode_name(mode));
    if (mode == JR_MODE_PROFILE && (options->filter.from.option || options->filter.to.option))
        jr_fail("%s was recorded with --mode=profile, which keeps no times for --time-range",
                reading->name);
}

static void admit(JrReading *reading, JrNeeds needs)
{
    const JrFileHeader *header = &reading->trace.header;
    bool sampled = header->mode == JR_MODE_SAMPLE;
    reading->flat |= header->mode == JR_MODE_CODE;
    if (reading->count++ == 0 || needs == JR_NEEDS_NOTHING) {
        reading->clock = header->clock;
        reading->mode = header->mode;
        reading->sampled = sampled;
        reading->command = jr_trace_info(&reading->trace, "command");
    } else if (reading->clock != header->clock || reading->sampled != sampled) {
        jr_fail("%s (%s mode, %s clock) does not measure what the first trace does (%s mode, %s "
                "clock)",
                reading->name, jr_mode_name(header->mode), jr_clock_name(header->clock),
                jr_mode_name(reading->mode), jr_clock_name(reading->clock));
    }
}

/* One call of jr_read. */
typedef struct {
    const JrOptions *options;
    JrConsumer consumer;
    JrFilter *filter;
    uint64_t earliest; /* of the traces' starting times */
} Job;

static void describe(JrReading *reading, const Job *job)
{
    const JrFileHeader *header = &reading->trace.header;
    JrFunctions *functions = &reading->functions;
    char *label = jr_format("process %" PRIu32 " (%s)", header->pid, reading->name);
    reading->label =
        jr_functions_text(functions, jr_functions_add_text(functions, label, strlen(label)));
    free(label);
    bool later = header->clock == JR_CLOCK_TIME && jr_trace_has_timeline(&reading->trace) &&
                 header->start_time > job->earliest;
    reading->offset = later ? (header->start_time - job->earliest) & JR_TIME_MAX : 0;
}

static void read_one(JrReading *reading, JrInput input, const Job *job)
{
    const JrOptions *options = job->options;
    const JrConsumer *consumer = &job->consumer;
    JrTrace *trace = &reading->trace;
    JrByteSource source = {read_input, &input, input.size};
    reading->name = input.name;
    jr_health_require(input.name, trace, jr_trace_open(trace, source, &reading->functions));
    check_mode(reading, options, consumer->needs);
    admit(reading, consumer->needs);
    describe(reading, job);

    JrPlayOptions play = {.to = JR_TIME_MAX, .split_lines = consumer->split_lines};
    play.tells_charges = consumer->needs == JR_NEEDS_EVENTS;
    play.from = jr_time_on_clock(options->filter.from, reading->clock);
    if (options->filter.to.option)
        play.to = jr_time_on_clock(options->filter.to, reading->clock);
    JrSink sink = jr_filter_sink(job->filter, trace, consumer->sink);
    if (sink.context == consumer->sink.context)
        play.play_packed = consumer->play_packed;
    if (consumer->begin)
        consumer->begin(consumer->sink.context);
    jr_health_require(input.name, trace, jr_play(trace, play, sink, &reading->played));
    reading->complete &= jr_trace_is_complete(trace);
    if (consumer->end)
        consumer->end(consumer->sink.context);
    if (reading->observe)
        reading->observe(reading->observer, reading);

    jr_health_warn(input.name, trace, &reading->played);
    if (play.from > reading->played.end_time)
        jr_warn("%s ends at %s, before the time asked for", input.name,
                jr_amount(reading->played.end_time, reading->clock).text);
    jr_trace_close(trace);
    close(input.descriptor);
}

/* A pipe can be opened only once, so it is left in `input`. */
static uint64_t start_time(const char *path, JrInput *input)
{
    JrFileHeader header = {0};
    if (jr_input_peek(path, &header, sizeof header))
        return header.start_time;
    *input = jr_input_open(path);
    bool whole = pread(input->descriptor, &header, sizeof header, 0) == sizeof header;
    return whole ? header.start_time : UINT64_MAX;
}

void jr_read(JrReading *reading, const JrOptions *options, JrConsumer consumer)
{
    Job job = {options, consumer, jr_filter_new(&options->filter, &reading->functions), UINT64_MAX};
    const JrWords *traces = &options->traces;
    JrInput *inputs = jr_alloc(&jr_heap, traces->count + 1, sizeof *inputs);
    reading->several = traces->count > 1;
    for (size_t i = 0; consumer.aligns && reading->several && i < traces->count; i++) {
        uint64_t start = start_time(traces->items[i], &inputs[i]);
        job.earliest = start < job.earliest ? start : job.earliest;
    }
    for (size_t i = 0; i < traces->count; i++)
        read_one(reading, inputs[i].name ? inputs[i] : jr_input_open(traces->items[i]), &job);
    if (traces->count == 0) {
        char *path = jr_input_default();
        jr_relatives_mention(path);
        read_one(reading, jr_input_open(path), &job);
        free(path);
    }
    jr_filter_finish(job.filter);
    free(inputs);
}

uint32_t jr_reading_group(JrReading *reading, const char *name)
{
    JrFunction group = {.flags = JR_FUNCTION_SYNTHETIC};
    group.name = jr_functions_add_text(&reading->functions, name, strlen(name));
    return jr_functions_add(&reading->functions, group);
}

uint32_t jr_reading_line(JrReading *reading, uint32_t file, uint64_t line)
{
    JrFunction group = {.flags = JR_FUNCTION_SYNTHETIC, .file = file, .line = line};
    char *name = jr_format("%s:%" PRIu64, jr_functions_text(&reading->functions, file), line);
    group.name = jr_functions_add_text(&reading->functions, name, strlen(name));
    free(name);
    return jr_functions_add(&reading->functions, group);
}

char *jr_reading_thread_name(const JrReading *reading, uint32_t thread)
{
    char *name = jr_track_name(&reading->trace, &(JrPlayedTrack){.thread = thread});
    if (!reading->several)
        return name;
    char *whole = jr_format("%s, %s", reading->label, name);
    free(name);
    return whole;
}
