/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping the tool's wishes until the scheduler or the translator asks. */
#include "jitreg/core/adapters/dispatch.h"

#include "pub_core_vki.h"

#include "pub_core_options.h"

static ULong run_limit = ~0ULL;
static const void **indirect_exit;
static Bool (*bus_error_mender)(Addr a);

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

void VG_(jit_mend_bus_errors)(Bool (*mend)(Addr a))
{
    bus_error_mender = mend;
}

Bool VG_(jit_mend_fault)(Int signal, Addr a)
{
    return signal == VKI_SIGBUS && bus_error_mender && bus_error_mender(a);
}

void VG_(jit_make_atomics_repeatable)(void)
{
#if defined(VGA_arm64)
    VG_(clo_sim_hints) |= SimHint2S(SimHint_fallback_llsc);
#endif
}
