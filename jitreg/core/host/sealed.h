/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sealed code: that in private, anonymous memory that is not writable. It needs no check for
 * changes, since only a system call can open the way to one. These functions hear of such calls,
 * and discard what they might leave stale. Ranges may be any that the guest has asked for. */
#ifndef JITREG_CORE_HOST_SEALED_H
#define JITREG_CORE_HOST_SEALED_H

#include "pub_core_basics.h"

/* The range is new memory; or it has been moved there from `from`. */
void jr_sealed_mapped(Addr start, SizeT size);
void jr_sealed_moved(Addr start, SizeT size, Addr from);

/* madvise has been called, whatever its result. */
void jr_sealed_advised(Addr start, SizeT size, UWord advice);

/* The range can change unheard, for as long as it stays mapped. */
void jr_sealed_exempt(Addr start, SizeT size);

/* `fd` has been opened for writing. */
void jr_sealed_opened(Int fd);

#endif
