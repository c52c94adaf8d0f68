/* SPDX-License-Identifier: GPL-2.0-or-later */
/* VG_(demangle) will not do: it has no bound, and a few hundred bytes of nested back-references
 * expand to terabytes. */
#include "jitreg/core/host/demangle.h"

#include <stdbool.h>
#include <stddef.h>

#include "pub_core_libcbase.h"
#include "pub_core_libcsetjmp.h"
#include "pub_core_options.h"

#include "m_demangle/ansidecl.h"
#include "m_demangle/demangle.h"

#include "jitreg/base/text.h"

enum {
    DEMANGLED_CXX_MAX = 4 * JR_NAME_MAX,
    /* Lower, because the output is all that bounds this demangler's recursion in older Valgrinds.
     */
    DEMANGLED_RUST_MAX = JR_NAME_MAX
};

typedef int Demangler(const char *mangled, int options, demangle_callbackref write, void *opaque);

static struct {
    HChar text[DEMANGLED_CXX_MAX];
    SizeT size;
    SizeT limit;
    VG_MINIMAL_JMP_BUF(too_long);
} demangled;

static void demangle_append(const char *text, size_t size, void *opaque)
{
    (void)opaque;
    if (size > demangled.limit - demangled.size)
        VG_MINIMAL_LONGJMP(demangled.too_long);
    VG_(memcpy)(demangled.text + demangled.size, text, size);
    demangled.size += size;
}

static bool demangle_with(Demangler *demangler, const HChar *name, SizeT limit)
{
    demangled.size = 0;
    demangled.limit = limit;
    if (VG_MINIMAL_SETJMP(demangled.too_long) != 0)
        return false;
    return demangler(name, DMGL_ANSI | DMGL_PARAMS, demangle_append, NULL) && demangled.size > 0;
}

const HChar *jr_core_demangle(const HChar *name)
{
    static HChar escaped[4 * DEMANGLED_CXX_MAX + 1];
    if (!VG_(clo_demangle) || name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
        return name;
    /* Rust's older names are valid C++ too, so it goes first. */
    if (!demangle_with(rust_demangle_callback, name, DEMANGLED_RUST_MAX) &&
        !demangle_with(cplus_demangle_v3_callback, name, DEMANGLED_CXX_MAX))
        return name;
    jr_text_escape(escaped, demangled.text, demangled.size);
    return escaped;
}
