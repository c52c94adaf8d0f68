/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a symbol to a function: its plain name and, if it is static, its file. */
#include "jitreg/tool/symbols/elf_symbols.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    PROBES = 64
};

/* Cuts off a symbol's version, and the suffix of a cold part. Says whether it was such a part. */
static Bool make_plain(HChar *name)
{
    HChar *version = VG_(strchr)(name + !!name[0], '@');
    if (version)
        *version = '\0';
    HChar *cold = VG_(strstr)(name, ".cold");
    if (!cold || cold == name || (cold[5] && !(cold[5] == '.' && VG_(isdigit)(cold[6]))))
        return False;
    *cold = '\0';
    return True;
}

static Bool is_in_own_unit(const JitStatic *function, Addr address)
{
    const HChar *file = NULL;
    if (!VG_(get_filename)(VG_(current_DiEpoch)(), address, &file))
        return False;
    const HChar *slash = VG_(strrchr)(file, '/');
    return VG_(strcmp)(slash ? slash + 1 : file, VG_(basename)(function->unit)) == 0;
}

/* The entry may lie in code inlined from a header, which namesakes can share. So look on for a line
 * of the unit's own file. A function that has none was defined in the header. */
static UInt static_source(const JitStatic *function, UInt *line)
{
    SizeT step = function->size / PROBES + 1;
    for (SizeT offset = 0; offset < function->size; offset += step) {
        if (is_in_own_unit(function, function->address + offset))
            return functions_source(function->address + offset, line);
    }
    UInt file = functions_source(function->address, line);
    return file ? file : functions_find_path(function->unit);
}

JrCodePlace elf_symbols_place(const Object *object, const HChar *name, Addr entry, Addr address)
{
    HChar *plain = VG_(strdup)("jitreg.symbol", name);
    Bool is_cold = make_plain(plain);
    const JitStatic *local = VG_(jit_static_function)(objects_debug_info(object), entry, plain);
    UInt line = 0;
    UInt file = local ? static_source(local, &line) : 0;
    const HChar *shown = functions_escape(core_demangle(plain));
    UInt function = local ? functions_find_static(shown, object->path, local->address, file, line)
                          : functions_find(shown, object->path, 0, entry);
    VG_(free)(plain);
    if (!local && !is_cold)
        functions_add_entry(function, entry);
    bool is_entry = address == entry && !is_cold;
    return (JrCodePlace){function, is_entry ? JR_AT_ENTRY : JR_AT_INSIDE, is_entry};
}
