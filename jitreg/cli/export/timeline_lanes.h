/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives each process, thread and fibre its lane. Part of the timeline. */
#ifndef JITREG_CLI_EXPORT_TIMELINE_LANES_H
#define JITREG_CLI_EXPORT_TIMELINE_LANES_H

#include "jitreg/cli/export/timeline.h"

/* Start with the first two, and zeros. */
typedef struct {
    const JrReading *reading;
    const JrTimelineWriter *writer;
    JrLane process;
    JrLane *lanes; /* by number */
    size_t capacity;
    char **names; /* likewise */
    size_t name_capacity;
    uint32_t count;
    JrMap by_owner; /* fibre << 32 | thread, of which one is 0 */
    JrMap deeper;   /* the number of the first lane << 32 | first level */
    JrMap pids;
    JrMap tids;
} JrLanes;

/* To be called as each trace begins. */
void jr_lanes_add_process(JrLanes *lanes);

JrLane jr_lanes_find(JrLanes *lanes, const JrPlayedTrack *track);

/* Where the calls of a thread's or fibre's lane go on from this level, counted from 0. */
JrLane jr_lanes_find_deeper(JrLanes *lanes, const JrLane *first, uint32_t level);

void jr_lanes_free(JrLanes *lanes);

#endif
