/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets a tool have control back sooner than at the end of a thread's turn. */
#include "jitreg/core/pub_core_jit.h"

static ULong run_limit = ~0ULL;

void VG_(jit_limit_run)(ULong blocks)
{
    run_limit = blocks ? blocks : 1;
}

Int VG_(jit_blocks_withheld)(Int turn)
{
    return (ULong)turn > run_limit ? turn - (Int)run_limit : 0;
}
