/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Source positions, and the table of inlined calls. */
#include "jitreg/tool/code/positions.h"

#include "pub_tool_libcbase.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/strings.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/trace/code_items.h"

typedef struct {
    UInt outer, file, line, name;
} Call;

static JrStrings names;
static JrStrings calls;

static UInt find_call(UInt outer, const HChar *name, UInt file, UInt line)
{
    Call call = {outer, file, line,
                 jr_strings_add(&names, &jr_core_allocator, name, VG_(strlen)(name))};
    return jr_strings_add(&calls, &jr_core_allocator, (const char *)&call, sizeof call);
}

UInt positions_last_inlined(void)
{
    return (UInt)calls.count;
}

InlinedCall positions_inlined(UInt id)
{
    Call call;
    jr_copy(&call, jr_strings_text(&calls, id), sizeof call);
    return (InlinedCall){call.outer, call.file, call.line, jr_strings_text(&names, call.name)};
}

Position positions_in_object(Addr address)
{
    static CoreInlinedCall found[JR_INLINED_MAX];
    Position position = {0};
    position.file = functions_source(address, &position.line);
    UInt count = position.file ? core_inlined_calls(address, found, JR_COUNT(found)) : 0;
    for (const CoreInlinedCall *call = found; call < found + count; call++) {
        UInt file = call->file ? functions_find_source(call->file, call->directory) : 0;
        position.inlined = find_call(position.inlined, functions_escape(core_demangle(call->name)),
                                     file, call->line);
    }
    return position;
}

Position positions_in_entry(const JitEntryRef *entry, Addr address)
{
    Position position = {0};
    const HChar *file = NULL;
    const HChar *directory = NULL;
    UInt line = 0;
    if (VG_(jit_entry_position)(entry, address, &file, &directory, &line))
        position = (Position){functions_find_source(file, directory), line, 0};
    JitInlinedCall found[JIT_MAX_INLINE_DEPTH];
    for (UInt left = VG_(jit_entry_inlined_calls)(entry, address, found); left--;) {
        const JitInlinedCall *call = &found[left];
        position.inlined = find_call(position.inlined, call->name,
                                     call->line ? functions_find_path(call->file) : 0, call->line);
    }
    return position;
}
