/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's openings of followed files, and what it writes through each.
 *
 * Normally a write only prompts a read of the file. But two engines that each opened it overwrite
 * or split each other's records, and a file that another user owns cannot be trusted. The names are
 * then parsed from the written bytes themselves, apart for each opening.
 *
 * So every write is also copied, and scanned for where its lines or records begin.
 *
 * Any descriptor may be passed, and one of another file costs a lookup in a hash table. Bytes that
 * cannot be read are skipped. All of these may discard translations. */
#ifndef JITREG_CORE_CHANNELS_WRITERS_H
#define JITREG_CORE_CHANNELS_WRITERS_H

#include "jitreg/core/channels/follow.h"

typedef struct {
    Addr data; /* the guest's bytes, or its array of iovecs */
    SizeT size;
    Long position; /* negative for the descriptor's own */
    bool is_vector;
} JrGuestWrite;

/* `fd`, which has this status, is a new opening of the file. */
void jr_writers_add(JrFollower *file, Int fd, const struct vg_stat *status, bool appends);

/* What the guest has just done with a descriptor. */
void jr_writers_copied(Int fd, Int copy);
void jr_writers_sought(Int fd, Long position);
void jr_writers_wrote(Int fd, const JrGuestWrite *write);
void jr_writers_closed(Int fd);

/* In a new child. */
void jr_writers_forked(void);

/* No more will be written. */
void jr_writers_finish(void);

#endif
