/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every libFuzzer harness needs. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

#include "jitreg/base/alloc.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void *fuzz_allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static inline void fuzz_release(void *context, void *block)
{
    (void)context;
    free(block);
}

static const JrAllocator fuzz_heap = {fuzz_allocate, fuzz_release, NULL};

#endif
