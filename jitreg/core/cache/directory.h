/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cache's directory, and this run's two files in it.
 *
 * The new file has no name until it is complete, and then replaces the old one in one step. So runs
 * need no lock, and one that is killed leaves nothing behind. A failure is given as its cause, in
 * words, and success as NULL. */
#ifndef JITREG_CORE_CACHE_DIRECTORY_H
#define JITREG_CORE_CACHE_DIRECTORY_H

#include "pub_core_basics.h"

#include "jitreg/cache/store.h"

typedef struct {
    const HChar *path; /* absolute */
    uint64_t identity;
    uint64_t size_limit; /* of all files together */
    /* The rest starts as zeros. */
    uint64_t old_size, new_size;
    Int old_fd, new_fd;
    const HChar *write_failure;
} JrDirectory;

/* Makes the directory if it is missing. Refuses one that another user could write to. */
const HChar *jr_directory_open(JrDirectory *directory);

JrStoreFiles jr_directory_files(JrDirectory *directory);

/* Puts the new file in place, and deletes the files used longest ago until all are within the
 * limit. Time grows with the number of files, times the number deleted. */
const HChar *jr_directory_publish(JrDirectory *directory);

/* For a forked child: the new file is its parent's, and every write fails from now on. */
void jr_directory_stop_writing(JrDirectory *directory);

#endif
