/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/checks/checks.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/core/checks/abi.h"
#include "jitreg/core/checks/findings.h"
#include "jitreg/core/checks/jumps.h"
#include "jitreg/core/checks/stale.h"
#include "jitreg/core/checks/transfers.h"
#include "jitreg/core/host/care.h"
#include "jitreg/core/host/platform.h"
#include "jitreg/core/pub_core_jit.h"

static JrChecks checks;
static bool checks_need_request;

bool jr_checks_are_on(void)
{
    return checks.stale || checks.abi;
}

void jr_checks_only_on_request(bool yes)
{
    checks_need_request = yes;
}

bool jr_checks_option(const HChar *arg)
{
    const HChar *list = NULL;
    UInt set = 0;
    if (!VG_STR_CLO(arg, "--jit-check", list))
        return false;
    if (!*list || !VG_(parse_enum_set)("stale,abi", True, list, &set))
        VG_(fmsg_bad_option)(arg,
                             "Expected all, none, or a comma-separated list from stale and abi.\n");
    checks = (JrChecks){.stale = set & 1, .abi = set & 2};
    if (jr_checks_are_on() && !JR_CAN_UNWIND)
        VG_(fmsg_bad_option)(arg, "Generated code is checked only on amd64 and arm64 Linux.\n");
    jr_findings_expect(jr_checks_are_on());
    return true;
}

void jr_checks_start(void)
{
    jr_findings_start();
    if (checks.stale)
        jr_stale_start();
    if (checks.abi)
        jr_abi_start();
    if (jr_checks_are_on())
        jr_jumps_keep_history();
}

Bool VG_(jit_checks_block)(Addr start)
{
    if (!JR_CAN_UNWIND)
        return False;
    return jr_checks_are_on() || (!checks_need_request && jr_care_is_due(start));
}

IRSB *VG_(jit_add_checks)(IRSB *in)
{
    return jr_transfers_instrument(in, checks);
}

/* Registers are exact only between blocks, so that is where the checks must happen. */
Bool VG_(jit_checks_allow_chase)(Addr start, Addr target)
{
    return !jr_checks_are_on() ||
           (jr_care_is_due(start) == jr_care_is_due(target) && !jr_stale_range_at(target));
}
