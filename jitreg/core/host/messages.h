/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for what is told to the user. Each takes constant time, and none fails. */
#ifndef JITREG_CORE_HOST_MESSAGES_H
#define JITREG_CORE_HOST_MESSAGES_H

#include "pub_core_basics.h"

/* Counts one more occurrence of `cause` and gives the total, so that a mistake that a runtime
 * repeats is told only a few times. Causes are string constants, told apart by their addresses. */
ULong jr_messages_count(const HChar *cause);

/* Text from the guest, cut and escaped as names are. Valid until the next call. */
const HChar *jr_messages_escape(const HChar *text);

#endif
