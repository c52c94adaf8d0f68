/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the programs that open an export can hold, and the warnings past that. */
#ifndef JITREG_CLI_EXPORT_VIEWER_H
#define JITREG_CLI_EXPORT_VIEWER_H

#include <stdbool.h>
#include <stdint.h>

#define JR_MIB (UINT64_C(1) << 20)

/* Start with the first three, and zeros. */
typedef struct {
    const char *name;
    uint64_t size_max;
    uint32_t depth_max; /* 0 for any */
    uint64_t size;
    bool too_deep;
} JrViewer;

/* Each warns once, as soon as its limit is passed, so that a long export can be interrupted. */
void jr_viewer_add_bytes(JrViewer *viewer, uint64_t size);
void jr_viewer_add_depth(JrViewer *viewer, uint32_t depth);

/* For formats that spell out each stack, and so grow with the square of a recursion's depth. Takes
 * the whole size before anything is written, and ends the program if nothing could open that. */
void jr_viewer_foresee(JrViewer *viewer, double size);

#endif
