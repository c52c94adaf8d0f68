/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking a translation from a store when all that it was made from is the same, and putting new
 * ones there.
 *
 * The key is the block's address and kind. The rest is checked each time: the guest's bytes, and
 * the answers to what VEX and the instrumentation asked (VG_(jit_ask) in pub_tool_jit.h). Only code
 * in mapped files that needs no self-check is kept. */
#ifndef JITREG_CORE_CACHE_REUSE_H
#define JITREG_CORE_CACHE_REUSE_H

#include "pub_core_basics.h"

#include "libvex.h"

#include "jitreg/cache/store.h"

typedef struct {
    JrStore *store;
    uint64_t identity;
    bool compares; /* translate anyway, use that, and report a difference */
    ULong reused, translated, different;
} JrReuse;

/* As LibVEX_Translate, for arguments from VG_(translate). */
VexTranslateResult jr_reuse_or_translate(JrReuse *reuse, VexTranslateArgs *arguments);

#endif
