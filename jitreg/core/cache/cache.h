/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --translation-cache: its options, its life in a run, and what the user is told.
 *
 * No failure ends the run. Each is told once, and the run goes on translating. */
#ifndef JITREG_CORE_CACHE_CACHE_H
#define JITREG_CORE_CACHE_CACHE_H

#include "pub_core_basics.h"

/* True if `arg` is one of the cache's. A bad value ends the run with a message. */
Bool jr_cache_option(const HChar *arg);

#define JR_CACHE_USAGE                                                                             \
    "    --translation-cache=DIR   keep translations of unchanged files for later runs\n"          \
    "    --translation-cache-size=SIZE  delete the oldest past this size [2G]\n"                   \
    "    --translation-cache-check=no|yes  translate anyway, and compare [no]\n"

/* After the tool's post_clo_init. */
void jr_cache_start(void);

/* Saves what is new. Later translations bypass the cache. */
void jr_cache_finish(void);

#endif
