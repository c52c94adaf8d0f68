/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the bytes of a perf map or jitdump to names.
 *
 * Bytes may come in any pieces, and take time by their number. A bad line or record is skipped and
 * counted in the file's tally. Feeding, pausing and finishing may discard translations. */
#ifndef JITREG_CORE_CHANNELS_INTAKE_H
#define JITREG_CORE_CHANNELS_INTAKE_H

#include "jitreg/core/names/names.h"
#include "jitreg/registry/jitdump.h"
#include "jitreg/registry/perf_map.h"

typedef enum {
    JR_FILE_UNKNOWN,
    JR_FILE_PERF_MAP,
    JR_FILE_JITDUMP
} JrFileFormat;

/* The sources with which names of each format are registered. Call it before any feeding. */
void jr_intake_set_sources(JrSource perf_map, JrSource jitdump);

/* What all streams of one file share. The owner fills it in, and this module adds to the tally. */
typedef struct {
    HChar *path;
    const HChar *pattern; /* the --jit-symbols value that `path` came from, or NULL */
    JrFileFormat format;  /* JR_FILE_UNKNOWN until the first bytes of such a file tell */
    JrTally tally;
    bool forked;    /* another process may write to it too */
    bool inherited; /* it is an ancestor's */
} JrIntake;

/* A sequence of bytes that is being parsed: those of a file, or those that the guest writes through
 * one opening of it. A name is taken from only one of the two. */
typedef struct {
    JrIntake *file;
    JrFileFormat format; /* JR_FILE_UNKNOWN until the first bytes tell */
    bool is_written;     /* it is what the guest writes */
    bool is_sole; /* the owner's to set: the file is not read, so nothing else brings these names */
    /* The rest is private. */
    JrPerfMap map;
    JrJitdump dump;
    void *tables;
} JrStream;

/* The next bytes are the first. `stream` is all zeros, or was started before. */
void jr_intake_start(JrStream *stream, JrIntake *file, bool is_written);

void jr_intake_feed(JrStream *stream, const void *bytes, SizeT size);

/* Takes a map's last line though it has no newline. If more of it comes, the whole replaces it. */
void jr_intake_pause(JrStream *stream);

/* No more will come. */
void jr_intake_finish(JrStream *stream);

/* Exchanges the line and unwind records that wait for a load in two streams of one file. */
void jr_intake_swap_tables(JrStream *a, JrStream *b);

/* What takes a jitdump's line and unwind records. `*state` is its own for each stream, and begins
 * as NULL. */
typedef struct {
    void (*lines)(JrIntake *file, void **state, JrCursor body);
    void (*unwind)(JrIntake *file, void **state, JrCursor body);
    /* Must have `add` register the load record, unless that is NULL: the code is another process's.
     */
    void (*load)(JrIntake *file, void **state, const JrSymbol *symbol,
                 JrAddition (*add)(JrIntake *file, const JrSymbol *symbol));
    /* Frees a state that is not NULL, and makes it so: what follows may be another producer's. */
    void (*drop)(JrIntake *file, void **state);
} JrDumpTableReader;

/* Without this, only names are taken. `reader` must outlive the run. */
void jr_intake_set_table_reader(const JrDumpTableReader *reader);

#endif
