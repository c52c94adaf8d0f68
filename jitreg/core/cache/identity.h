/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What all translations of a run depend on. */
#ifndef JITREG_CORE_CACHE_IDENTITY_H
#define JITREG_CORE_CACHE_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>

/* A digest of the tool's executable, its options and the processor's features. The program's name
 * goes in too, to give each program a file of its own. Reads a few megabytes, and gives false if it
 * cannot. */
bool jr_identity_of_run(uint64_t *identity);

#endif
