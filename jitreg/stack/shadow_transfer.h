/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: a transfer of control, as far as it shows which stack it happens on. */
#ifndef JITREG_STACK_SHADOW_TRANSFER_H
#define JITREG_STACK_SHADOW_TRANSFER_H

#include "jitreg/stack/shadow.h"

typedef struct {
    uint64_t sp;       /* for a call, before its push */
    uint64_t target;   /* 0 for a call */
    JrCodePlace place; /* at the target */
    bool is_return;
} JrTransfer;

static inline bool jr_transfer_is_to_entry(const JrTransfer *transfer)
{
    return transfer->target && transfer->place.at == JR_AT_ENTRY;
}

/* Whether the transfer is just that frame's return. */
static inline bool jr_transfer_ends(const JrTransfer *transfer, const JrFrame *frame)
{
    return transfer->target && frame->base == transfer->sp &&
           frame->return_address == transfer->target;
}

#endif
