/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counting causes, and making text safe to print. */
#include "jitreg/core/host/messages.h"

#include "pub_core_libcbase.h"

#include "jitreg/base/map.h"
#include "jitreg/base/text.h"
#include "jitreg/core/host/heap.h"

ULong jr_messages_count(const HChar *cause)
{
    static JrMap counts;
    ULong count = jr_map_get(&counts, (Addr)cause) + 1;
    jr_map_put(&counts, &jr_core_allocator, (Addr)cause, count);
    return count;
}

const HChar *jr_messages_escape(const HChar *text)
{
    static HChar escaped[JR_ESCAPED_MAX];
    jr_text_escape(escaped, text, jr_text_cut(text, VG_(strlen)(text), JR_NAME_MAX));
    return escaped;
}
