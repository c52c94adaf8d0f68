/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The channel of client requests: VALGRIND_JIT_REGISTER_MAP, _UNREGISTER_MAP and _MOVE_MAP.
 *
 * They come in through VG_(jit_handle_request), and each costs one change of the registry. A bad
 * one changes nothing, gives the guest 0, and earns a warning. */
#ifndef JITREG_CORE_CHANNELS_REQUESTS_H
#define JITREG_CORE_CHANNELS_REQUESTS_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "jitreg/core/names/channel.h"

extern JrChannel jr_requests_channel;

typedef struct JrRequest {
    UWord number;
    /* `arg` is the guest's, unchecked, with the number first. The result goes to the guest. */
    bool (*handle)(const UWord *arg);
    struct JrRequest *next; /* private */
} JrRequest;

/* Adds a request to those that are served while the channel is on. It must outlive the run. */
void jr_requests_add(JrRequest *request);

/* Warns that `macro` was refused for `address` because of `subject` and `cause`, which join into
 * one clause. `cause` is a string constant, and is told ten times at most. Gives false. */
bool jr_requests_refuse(const HChar *macro, Addr address, const HChar *subject, const HChar *cause);

#endif
