/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two ways for a tool to steer the dispatcher. */
#include "jitreg/core/pub_core_jit.h"

static ULong run_limit = ~0ULL;
static const void **indirect_exit;

void VG_(jit_limit_run)(ULong blocks)
{
    run_limit = blocks ? blocks : 1;
}

Int VG_(jit_blocks_withheld)(Int turn)
{
    return (ULong)turn > run_limit ? turn - (Int)run_limit : 0;
}

void VG_(jit_offer_indirect_exit)(const void **exit)
{
    indirect_exit = exit;
}

const void **VG_(jit_indirect_exit)(void)
{
    return *indirect_exit ? indirect_exit : NULL;
}
