/* SPDX-License-Identifier: GPL-2.0-or-later */
/* pcre2-memcheck.so: checks the subject of each match, in place of what pcre2.supp hides.
 *
 * This is a library of its own so that the other tools neither count it nor pay for it. */
#include <valgrind/memcheck.h>

#include "jitreg/agents/pcre2/wrapping.h"

/* Checking all of a subject would take quadratic time in a search for every match. */
enum {
    BYTES_AT_EACH_END = 256
};

JR_WRAPPER_BODY int match(size_t width, const void *code, const char *subject, size_t count,
                          size_t offset, uint32_t options, void *result, void *context)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    if (subject && count != PCRE2_ZERO_TERMINATED && offset < count) {
        const char *start = subject + offset * width;
        size_t size = (count - offset) * width;
        size_t part = size < BYTES_AT_EACH_END ? size : BYTES_AT_EACH_END;
        if (!VALGRIND_CHECK_MEM_IS_DEFINED(start, part) && part < size)
            (void)VALGRIND_CHECK_MEM_IS_DEFINED(start + size - part, part);
    }
    int status = 0;
    CALL_FN_W_7W(status, original, code, subject, count, offset, options, result, context);
    return status;
}

#define WRAPPER(bits)                                                                              \
    JR_WRAPPER(int, pcre2_jit_match_##bits, const void *code, const char *subject, size_t count,   \
               size_t offset, uint32_t options, void *result, void *context)                       \
    {                                                                                              \
        return match((bits) / 8, code, subject, count, offset, options, result, context);          \
    }

WRAPPER(8)
WRAPPER(16)
WRAPPER(32)
