/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --track-emitters: who wrote each byte of the guest's memory, and the helpers that keep track. */
#ifndef JITREG_TOOL_EMITTERS_TRACKING_H
#define JITREG_TOOL_EMITTERS_TRACKING_H

#include "pub_tool_basics.h"

/* Call it once, if at all. */
void tracking_start(void);
Bool tracking_is_on(void);

/* Says which limits were reached. */
void tracking_warn(void);

/* A number for the writers of the instruction that is there now. Equal ones have the same number.
 * It is 0 only while tracking is off. */
UInt tracking_writers(Addr address, UInt size);

/* Gives one context of emitters/contexts.h for each byte, or JR_WRITER_FOREIGN. */
void tracking_list_writers(UInt writers, UInt *contexts, UInt size);

/* ---- Helpers. Each runs just after the guest's access. ---- */

/* A *lane* holds the cells of 16 bytes of a vector. Each thread has those below TRACKING_REGISTERS
 * for its registers. The others last only within a block. */
enum {
    TRACKING_LANE = 16,
    TRACKING_REGISTERS = 128,
    TRACKING_LANES = 640,
};

/* For stores of one size. */
typedef struct {
    void (*store)(Addr address);
    void (*store_local)(Addr address);
    void (*amend)(Addr address);
    void (*move)(Addr address, Addr from); /* as `store` if `from` is 0 */
} StoreHelpers;

/* `size` is 1, 2, 4, 8 or 16. */
const StoreHelpers *tracking_helpers(UInt size);

void tracking_disown(Addr address, UWord size);
void tracking_load_lane(UWord lane, Addr address);
void tracking_copy_lane(UWord lane, UWord from);
void tracking_store_lane(Addr address, UWord lane, UWord is_loaded);

#endif
