/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns traces into what a timeline viewer draws: processes, their lanes, and slices and instants
 * on those. In each lane slices are well nested and time never goes back. Time for which a stack
 * did not run is a slice of its own, so the rest of a call's slice is its running time. */
#ifndef JITREG_CLI_EXPORT_TIMELINE_H
#define JITREG_CLI_EXPORT_TIMELINE_H

#include "jitreg/cli/export/viewer.h"
#include "jitreg/cli/reading/reading.h"

typedef enum {
    JR_LANE_PROCESS,
    JR_LANE_THREAD,
    JR_LANE_FIBRE,
    JR_LANE_DEEPER, /* more levels of a thread or fibre */
} JrLaneKind;

/* Viewers tell lanes apart by `pid` and `tid`, so these are the kernel's only where that is known
 * and unique. */
typedef struct {
    JrLaneKind kind;
    uint32_t number;  /* counts from 1 over all traces */
    uint32_t process; /* the number of its process's lane */
    uint32_t pid;
    uint32_t tid;
} JrLane;

typedef enum {
    JR_CATEGORY_NATIVE,
    JR_CATEGORY_JIT,
    JR_CATEGORY_LOGICAL,
    JR_CATEGORY_WAIT,
    JR_CATEGORY_MARK,
    JR_CATEGORY_CODE,
    JR_CATEGORY_RECORDING,
    JR_CATEGORIES,
} JrCategory;

const char *jr_category_name(JrCategory category);

/* One end of a slice. */
typedef struct {
    const JrLane *lane;
    uint64_t time;
    uint32_t function; /* a made-up one for a wait */
    JrCategory category;
    bool begins;
    const struct JrValues *values; /* the arguments if it begins, else the result; or NULL */
} JrEdge;

/* "arg1", "arg2" and so on, or "result". */
JrFigure jr_edge_value_name(const JrEdge *edge, size_t index);

typedef struct {
    const JrLane *lane;
    uint64_t time;
    JrCategory category;
    const char *name;
    const char *range; /* of JIT code; otherwise NULL */
} JrInstant;

typedef struct {
    /* Comes before anything in the lane, and a process before its other lanes. */
    void (*lane)(void *context, const JrLane *lane, const char *name);
    void (*edge)(void *context, const JrEdge *edge);
    void (*instant)(void *context, const JrInstant *instant); /* may be NULL */
    void *context;
    JrViewer *viewer; /* is told the depth; may be NULL */
    /* Whether a profile's contexts may be laid end to end, in place of single calls. */
    bool takes_sums;
    /* If not 0, a lane holds so many levels of calls, and the next go on in another lane. A slice
     * of <deeper calls> stands for them, and an instant may lie within that: two more levels. */
    uint32_t levels;
} JrTimelineWriter;

/* Reads the traces. Under a clock of real time, 0 is when the earliest of them began. */
void jr_timeline_read(JrReading *reading, const JrOptions *options, JrTimelineWriter writer);

#endif
