/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The filters that all commands share, as a sink that feeds another. The time of a call that is
 * left out goes to the nearest caller that is shown. The player applies the time range. */
#ifndef JITREG_CLI_READING_FILTER_H
#define JITREG_CLI_READING_FILTER_H

#include "jitreg/cli/options/options.h"
#include "jitreg/trace/playing/sink.h"
#include "jitreg/trace/trace.h"

typedef struct JrFilter JrFilter;

JrFilter *jr_filter_new(const JrFilterOptions *options, const JrFunctions *functions);

/* The sink to play `trace` into; `target` itself if nothing is filtered. With a minimum duration
 * enters are held back, so that time is in order on each stack but not across stacks. */
JrSink jr_filter_sink(JrFilter *filter, const JrTrace *trace, JrSink target);

/* Warns of patterns and threads that matched nothing, and frees the filter. */
void jr_filter_finish(JrFilter *filter);

#endif
