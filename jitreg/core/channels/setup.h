/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The core's part in `jitreg run` and `jitreg record`. Only they give these options:
 *
 *   --jit-launcher=PATH  An exec that Valgrind follows starts this program in place of Valgrind's
 *                        own launcher, with the same arguments, so that it can set the next one up.
 *   --jit-setup=TEXT     What that program wants to be told then. The core only passes it on.
 *   --jit-remove=GLOB    Files of this name are written only because of the set-up. %p is the
 *                        process's id. May be repeated. */
#ifndef JITREG_CORE_CHANNELS_SETUP_H
#define JITREG_CORE_CHANNELS_SETUP_H

#include <stdbool.h>

#include "pub_core_basics.h"

/* True if it took the option. */
bool jr_setup_option(const HChar *arg);

/* The guest has opened `fd` for writing, and the channels have seen it. If it is an empty file that
 * is to be removed, it is unlinked now, so that it goes however the process ends. */
void jr_setup_opened(Int fd);

/* Whether an exec of `path` is not to be followed: --jit-launcher was given, and the program is
 * setuid, has capabilities, or has another word size. */
Bool VG_(jit_leaves_child_alone)(const HChar *path);

#endif
