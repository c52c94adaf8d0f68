/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the guest's memory through pointers that may be wrong in any way. Nothing here faults.
 *
 * A read goes word by word, and searches the address space once for each page. */
#ifndef JITREG_CORE_HOST_GUEST_H
#define JITREG_CORE_HOST_GUEST_H

#include <stdbool.h>

#include "pub_core_basics.h"

/* False if any of the `size` bytes at `from` cannot be read. `to` may then hold some of them. */
bool jr_core_read_guest(void *to, Addr from, SizeT size);

/* The string at `a`, as `*size` bytes that are not yet cut or escaped, valid until the next call.
 * Gives NULL on failure, with `*cause` set to "NULL", "empty" or "unreadable". */
const HChar *jr_core_read_name(Addr a, SizeT *size, const HChar **cause);

#endif
