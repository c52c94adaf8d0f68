/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A channel is one way in which a runtime publishes names. This is how it describes itself.
 *
 * A channel is a file in channels/, listed in its sources.am, that defines one JrChannel and feeds
 * names.h. One START_CHANNEL line in start.c wires it.
 * --jit-sources, --help, --stats, the closing note, "v.info jit" and a trace's list of sources all
 * learn of it from that description. The functions here take one step for each channel. */
#ifndef JITREG_CORE_NAMES_CHANNEL_H
#define JITREG_CORE_NAMES_CHANNEL_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "jitreg/core/names/events.h"

/* What became of the contents of one input. Texts are string constants. */
typedef struct {
    ULong bytes;
    ULong names;
    ULong rejected;
    ULong first_position; /* of the first rejection; 0 if it has none */
    const HChar *first_cause;
    const HChar *refusal; /* why the input is not being read; or NULL */
} JrTally;

/* Something that a channel reads, such as one file, as the closing note and --stats show it. */
typedef struct {
    const HChar *title; /* a path or a phrase; it is escaped for printing */
    const JrTally *tally;
    const HChar *unit;    /* of the tally's positions: "line" or "offset" */
    const HChar *absence; /* why there was nothing to read, which is no fault; or NULL */
    bool is_file;         /* --stats gives its size, unless it `is_missing` */
    bool is_missing;
    bool is_given;     /* the user named it, so its problems are told even under -q */
    bool is_inherited; /* it is an ancestor's, and is shown only if something was read */
} JrInput;

typedef void JrInputVisitor(const JrInput *input, void *context);

/* Only `name` must be set. The functions are called even if --jit-sources leaves this channel out,
 * so it asks jr_channels_is_on before it takes names. All but `listener` and `inputs` may change
 * names. */
typedef struct {
    const HChar *name;  /* in --jit-sources */
    const HChar *title; /* the closing note counts the entries of a channel with no `inputs` so */
    const HChar *advice_if_off; /* a sentence for the closing note */
    bool is_prompt; /* its changes arrive while the guest makes them, so the stack tells who did */

    /* Gets each option that the core does not know. True if it took it. */
    bool (*option)(const HChar *arg);
    const HChar *usage; /* lines for --help */

    /* Before the guest's first instruction. None of these four runs under --jit-sources=none. */
    void (*start)(void);
    /* Takes in what was published unnoticed. It runs before each translation of generated code. */
    void (*poll)(void);
    /* Code is about to run with no name: the place for a costly last look. */
    void (*search)(void);
    /* The guest has ended, and `poll` has run. */
    void (*finish)(void);

    JrListener *listener;
    void (*inputs)(JrInputVisitor *visit, void *context);

    JrSource source; /* set by jr_channels_add: the number that its registrations must carry */
} JrChannel;

/* ---- For a channel ---- */

bool jr_channels_is_on(JrSource source);

/* False under --jit-sources=none, where Valgrind must behave as if it were not patched. */
bool jr_channels_are_on(void);

/* Counts something that was skipped. `cause` is a string constant. */
void jr_tally_reject(JrTally *tally, uint64_t position, const HChar *cause);

/* ---- For the rest of the core. VG_(jit_poll) is here too. ---- */

/* Numbers channels from 0, and turns them on. There is room for JR_SOURCES_MAX.
 */
void jr_channels_add(JrChannel *channel);

/* NULL past the last. */
const JrChannel *jr_channels_at(UInt source);

/* Their names, separated by commas. */
const HChar *jr_channels_names(void);

/* Leaves on only those in a value of --jit-sources. False if it is not all, none or such a list. */
bool jr_channels_choose(const HChar *list);

/* These call their namesakes in every channel. */
bool jr_channels_option(const HChar *arg);
void jr_channels_start(void);
void jr_channels_search(void);
void jr_channels_finish(void);
void jr_channels_inputs(JrInputVisitor *visit, void *context);

#endif
