/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a program tells the one that it executes. A number ends in a comma, and a text follows its
 * length. */
#include "jitreg/tool/output/handover.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

ULong handover_number(Handover *handover, ULong value)
{
    if (handover->saved) {
        VG_(xaprintf)(handover->saved, "%llu,", value);
        return value;
    }
    if (!handover->unread)
        return 0;
    HChar *end = NULL;
    value = VG_(strtoull10)(handover->unread, &end);
    handover->unread = *end == ',' ? end + 1 : NULL;
    return handover->unread ? value : 0;
}

HChar *handover_text(Handover *handover, HChar *value)
{
    SizeT length = handover_number(handover, value ? VG_(strlen)(value) : 0);
    if (handover->saved) {
        VG_(xaprintf)(handover->saved, "%s", value ? value : "");
        return value;
    }
    if (length && length > VG_(strlen)(handover->unread))
        handover->unread = NULL;
    if (!length || !handover->unread)
        return NULL;
    HChar *text = VG_(calloc)("jitreg.handover", length + 1, 1);
    VG_(memcpy)(text, handover->unread, length);
    handover->unread += length;
    return text;
}
