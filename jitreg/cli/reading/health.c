/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says what is wrong with a trace, and what can be done about it. */
#include "jitreg/cli/reading/health.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/units.h"

void jr_health_require(const char *name, const JrTrace *trace, JrReadStatus status)
{
    switch (status) {
    case JR_READ_OK:
        return;
    case JR_READ_EMPTY:
        jr_fail("%s is empty; the recording never began, so see what Valgrind printed", name);
    case JR_READ_NOT_A_TRACE:
        jr_fail("%s is not a jitreg trace; `valgrind --tool=jitreg PROGRAM` makes one", name);
    case JR_READ_HEADER_CUT:
        jr_fail("%s is cut off at offset %" PRIu64 ", inside its header, and holds nothing", name,
                trace->source.size);
    case JR_READ_HEADER_DAMAGED:
        jr_fail("%s is damaged at offset 0: without its header it cannot be read", name);
    case JR_READ_TOO_NEW:
        jr_fail("%s comes from a newer jitreg (format %u, mode %u, clock %u); this one reads "
                "formats up to %u, so upgrade it",
                name, trace->header.version, trace->header.mode, trace->header.clock,
                JR_TRACE_VERSION);
    case JR_READ_CHUNK_TOO_NEW:
        jr_fail("%s comes from a newer jitreg (its chunk at offset %" PRIu64 " needs format %u); "
                "this one reads formats up to %u, so upgrade it",
                name, trace->scanner->offset, trace->scanner->needs, JR_TRACE_VERSION);
    case JR_READ_TOO_BIG:
        jr_fail("%s has more threads, stacks, frames or contexts than a trace can, before offset "
                "%" PRIu64,
                name, trace->scanner->offset);
    case JR_READ_IO_ERROR:
        jr_fail("cannot read %s: %s", name, strerror(errno));
    case JR_READ_NO_MEMORY:
        jr_fail("out of memory while reading %s", name);
    }
}

char *jr_health_ending(const JrTrace *trace)
{
    int detail = (int)trace->end_detail;
    const char *missing = jr_trace_info(trace, "missing");
    if (!trace->has_end)
        return jr_format(
            "the program was killed or still runs, the disk took no more writes at all, "
            "or the file was copied in part");
    if (*missing && !jr_trace_has_stopped(trace))
        return jr_format("the recording lacks %s", missing);
    switch (trace->end_reason) {
    case JR_END_EXIT:
        return jr_format("the program exited with status %d", detail);
    case JR_END_SIGNAL:
        return jr_format("the program died of signal %d (%s)", detail, strsignal(detail));
    case JR_END_EXEC:
        return jr_format("the program called exec");
    case JR_END_SNAPSHOT:
        return jr_format("snapshot %d", detail);
    case JR_END_LIMIT:
        return jr_format("the recording stopped at its size limit, which --max-size raises");
    case JR_END_ERROR:
        return jr_format("the recording stopped when a write failed (%s)",
                         jr_error_text(trace->end_detail) ? jr_error_text(trace->end_detail)
                                                          : strerror(detail));
    default:
        return jr_format("the recording stopped for a reason that only a newer jitreg knows");
    }
}

static const char *why_no_calls(const JrTrace *trace, const JrPlayed *played)
{
    const char *options = jr_trace_info(trace, "options");
    if (trace->damage.found || !trace->has_end || jr_trace_has_stopped(trace))
        return "they were probably in the part that is missing";
    if (strstr(options, "--start-at="))
        return "probably no function of --start-at was called";
    if (!played->starts && strstr(options, "--collect-atstart=no"))
        return "it was recorded with --collect-atstart=no, and nothing called JITREG_START()";
    if (!played->starts && strstr(options, "--toggle-collect"))
        return "probably no function matched --toggle-collect";
    if (trace->header.mode == JR_MODE_SAMPLE)
        return "the program probably ran for less than one --sample-interval";
    if (strstr(options, "-skip=") || strstr(options, "--min-duration"))
        return "--fn-skip, --obj-skip or --min-duration probably left them all out";
    return "collection was probably never on; see --collect-atstart and --toggle-collect";
}

void jr_health_warn(const char *name, const JrTrace *trace, const JrPlayed *played)
{
    char *ending = jr_health_ending(trace);
    if (trace->damage.found)
        jr_warn("%s is damaged at offset %" PRIu64 "; %s of up to 64 KiB could not be read, "
                "so figures are too low",
                name, trace->damage.offset, jr_count_of(trace->damage.chunks, "chunk").text);
    else if (!trace->has_end)
        jr_warn("%s is cut off at offset %" PRIu64 ", and was read that far: %s", name,
                trace->source.size, ending);
    else if (!jr_trace_is_complete(trace))
        jr_warn("%s is incomplete: %s", name, ending);
    free(ending);
    if (*jr_trace_info(trace, "shortfall"))
        jr_warn("%s holds %s", name, jr_trace_info(trace, "shortfall"));
    if (*jr_trace_info(trace, "missed-markers"))
        jr_warn("%s may not hold the part of the run that was meant: %s", name,
                jr_trace_info(trace, "missed-markers"));
    if (!played->has_calls && !played->stopped_early && trace->header.mode != JR_MODE_BBV)
        jr_warn("%s has no events; %s", name, why_no_calls(trace, played));
}
