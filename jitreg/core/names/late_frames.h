/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Frames that were printed with no name of their own, and got one afterwards.
 *
 * VG_(jit_notify_printed_frame) keeps a few words for each piece of code that is printed so. */
#ifndef JITREG_CORE_NAMES_LATE_FRAMES_H
#define JITREG_CORE_NAMES_LATE_FRAMES_H

/* Tells the user those names. It prints nothing if there are none. */
void jr_late_frames_print(void);

#endif
