/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which instructions of a function are hot, and which stretches are cold enough to fold. */
#ifndef JITREG_CLI_CODE_HEAT_H
#define JITREG_CLI_CODE_HEAT_H

#include "jitreg/cli/code/disassembly.h"

typedef struct {
    /* The instructions that ran at least this often make up 80% of the cost. If that
     * would be all of them, none stands out, and this is UINT64_MAX. */
    uint64_t hot;
    /* Those that ran at most this often make up no more than 1%. */
    uint64_t cold;
} JrHeat;

JrHeat jr_heat_of(const JrBody *const *bodies, size_t body_count);

/* Whether a version is long, and ran less than a twentieth of what the hottest did. */
bool jr_heat_is_minor(const JrBody *body, uint64_t hottest);

/* How many rows from `first` on fold into one line: 0, or the inside of a long cold stretch. Takes
 * time in proportion to the result. */
size_t jr_heat_fold(JrHeat heat, const JrDisassembly *disassembly, size_t first);

#endif
