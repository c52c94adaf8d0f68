/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives each process, thread and fibre its lane. */
#include "jitreg/cli/export/timeline_lanes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"

/* Linux's ids stay below this. */
enum {
    FIRST_MADE_UP_ID = 1 << 22
};

static uint32_t unique_id(JrMap *used, uint64_t wanted, uint32_t lane)
{
    if (!wanted || wanted >= FIRST_MADE_UP_ID || jr_map_get(used, wanted))
        return FIRST_MADE_UP_ID + lane;
    jr_map_put(used, &jr_heap, wanted, lane);
    return (uint32_t)wanted;
}

static void announce(JrLanes *lanes, JrLane lane, char *name)
{
    JR_COVER(lanes->lanes, lanes->capacity, lane.number);
    lanes->lanes[lane.number] = lane;
    lanes->writer->lane(lanes->writer->context, &lane, name);
    JR_COVER(lanes->names, lanes->name_capacity, lane.number);
    lanes->names[lane.number] = name;
}

void jr_lanes_add_process(JrLanes *lanes)
{
    const JrReading *reading = lanes->reading;
    uint32_t number = ++lanes->count;
    uint32_t pid = unique_id(&lanes->pids, reading->trace.header.pid, number);
    lanes->process = (JrLane){JR_LANE_PROCESS, number, number, pid, pid};
    jr_map_free(&lanes->by_owner, &jr_heap);
    const char *command = jr_trace_info(&reading->trace, "command");
    announce(lanes, lanes->process,
             reading->several ? jr_format("%s: %s", reading->label, command)
                              : jr_format("%s", command));
}

JrLane jr_lanes_find(JrLanes *lanes, const JrPlayedTrack *track)
{
    uint64_t owner = track->fibre ? (uint64_t)track->fibre << 32 : track->thread;
    if (!track->index) /* the stack for calls that come before any switch */
        owner = UINT64_MAX;
    size_t known = jr_map_get(&lanes->by_owner, owner);
    if (known)
        return lanes->lanes[known];
    const JrTrace *trace = &lanes->reading->trace;
    JrLane lane = lanes->process;
    lane.kind = track->fibre ? JR_LANE_FIBRE : JR_LANE_THREAD;
    lane.number = ++lanes->count;
    uint64_t tid = track->fibre ? 0 : jr_map_get(&trace->thread_ids, track->thread);
    lane.tid = unique_id(&lanes->tids, tid, lane.number);
    jr_map_put(&lanes->by_owner, &jr_heap, owner, lane.number);
    announce(lanes, lane,
             track->fibre ? jr_format("fibre %" PRIu32, track->fibre)
                          : jr_track_name(trace, track));
    return lane;
}

JrLane jr_lanes_find_deeper(JrLanes *lanes, const JrLane *first, uint32_t level)
{
    uint64_t key = (uint64_t)first->number << 32 | level;
    size_t known = jr_map_get(&lanes->deeper, key);
    if (known)
        return lanes->lanes[known];
    JrLane lane = *first;
    lane.kind = JR_LANE_DEEPER;
    lane.number = ++lanes->count;
    lane.tid = FIRST_MADE_UP_ID + lane.number;
    jr_map_put(&lanes->deeper, &jr_heap, key, lane.number);
    announce(lanes, lane,
             jr_format("%s, from level %" PRIu32, lanes->names[first->number], level + 1));
    return lane;
}

void jr_lanes_free(JrLanes *lanes)
{
    for (size_t i = 0; i < lanes->name_capacity; i++)
        free(lanes->names[i]);
    free(lanes->names);
    jr_map_free(&lanes->deeper, &jr_heap);
    free(lanes->lanes);
    jr_map_free(&lanes->by_owner, &jr_heap);
    jr_map_free(&lanes->pids, &jr_heap);
    jr_map_free(&lanes->tids, &jr_heap);
}
