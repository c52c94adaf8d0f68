/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Showing the registry to the user: the "v.info jit" monitor command and --stats=yes.
 *
 * Both only read. Listing takes a step for each live piece, and a bad address gets a message. */
#ifndef JITREG_CORE_NAMES_MONITOR_H
#define JITREG_CORE_NAMES_MONITOR_H

#include "jitreg/core/pub_core_jit.h" /* VG_(jit_monitor_command) and VG_(jit_print_stats) */

#endif
