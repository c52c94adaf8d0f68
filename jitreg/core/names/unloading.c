/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses the unloaded libraries whose symbols are kept. */
#include "jitreg/core/names/unloading.h"

#include "jitreg/core/host/file.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/pub_core_jit.h"

typedef struct {
    Addr text;
    SizeT size;
    DiEpoch loaded;
    bool is_in_a_stack;
} Unloading;

static void unloading_search(ExeContext *ec, void *opaque)
{
    Unloading *object = opaque;
    if (VG_(get_ExeContext_epoch)(ec).n < object->loaded.n)
        return;
    const Addr *ips = VG_(get_ExeContext_StackTrace)(ec);
    for (Int i = VG_(get_ExeContext_n_ips)(ec); i--;)
        object->is_in_a_stack |= ips[i] - object->text < object->size;
}

Bool VG_(jit_keeps_DebugInfo)(const DebugInfo *di, DiEpoch loaded)
{
    if (!jr_channels_are_on() || jr_file_predates_run(VG_(DebugInfo_get_filename)(di)))
        return False;
    Unloading object = {VG_(DebugInfo_get_text_avma)(di), VG_(DebugInfo_get_text_size)(di), loaded,
                        false};
    VG_(visit_ExeContexts)(unloading_search, &object);
    return object.is_in_a_stack;
}
