/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that has been named so far. HotSpot reports some code twice, on any thread, and reports
 * the end of code that it never announced. These calls take a lock, and give false if memory runs
 * out or Valgrind refuses. */
#ifndef JITREG_AGENTS_HOTSPOT_CODE_H
#define JITREG_AGENTS_HOTSPOT_CODE_H

#include <jni.h>
#include <stdbool.h>

typedef struct {
    const char *start, *end;
    jmethodID method; /* NULL for a stub */
} HsCode;

/* Whether exactly this code has its name. */
bool hs_code_is_named(HsCode code);

/* Whether any part of it has some name. */
bool hs_code_overlaps_named(HsCode code);

/* Names the code, and what has already run there. Whatever it overlaps must be gone, and loses its
 * name. */
bool hs_code_name(HsCode code, const char *name);

/* Takes the name away, if it is still this method's. */
void hs_code_unname(const char *start, jmethodID method);

#endif
