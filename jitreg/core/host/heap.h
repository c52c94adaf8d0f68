/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Valgrind's heap, as the allocator that pure modules take. */
#ifndef JITREG_CORE_HOST_HEAP_H
#define JITREG_CORE_HOST_HEAP_H

#include "jitreg/core/pub_tool_jit.h" /* declares jr_core_allocator, which never gives NULL */

/* What is allocated through jr_core_allocator now. Constant time. */
SizeT jr_heap_bytes_in_use(void);

#endif
