/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From an option's pattern to a path. */
#include "jitreg/tool/output/path.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "jitreg/base/bytes.h"

static void add_literal(XArray *pattern, const HChar *literal)
{
    for (const HChar *c = literal; *c; c++)
        VG_(addBytesToXA)(pattern, *c == '%' ? "%%" : c, *c == '%' ? 2 : 1);
}

HChar *path_resolve_variables(const HChar *pattern, Bool may_be_unset)
{
    XArray *text = VG_(newXA)(VG_(malloc), "jitreg.path", VG_(free), sizeof(HChar));
    for (const HChar *c = pattern; *c; c++) {
        const HChar *end = VG_STREQN(3, c, "%q{") ? VG_(strchr)(c, '}') : NULL;
        HChar name[256] = "";
        if (end && (SizeT)(end - c) < sizeof name)
            jr_copy(name, c + 3, (SizeT)(end - c - 3));
        const HChar *value = name[0] ? VG_(getenv)(name) : NULL;
        if (value || (name[0] && may_be_unset)) {
            add_literal(text, value ? value : "");
            c = end;
        } else if (VG_STREQN(2, c, "%%")) {
            VG_(addBytesToXA)(text, c++, 2);
        } else {
            VG_(addBytesToXA)(text, c, 1);
        }
    }
    VG_(addBytesToXA)(text, "", 1);
    return VG_(indexXA)(text, 0);
}

HChar *path_expand(const HChar *option, const HChar *pattern, const HChar *directory)
{
    if (!directory || pattern[0] == '/' || pattern[0] == '~')
        return VG_(expand_file_name)(option, pattern);
    XArray *text = VG_(newXA)(VG_(malloc), "jitreg.path", VG_(free), sizeof(HChar));
    add_literal(text, directory);
    VG_(xaprintf)(text, "/%s%c", pattern, 0);
    HChar *path = VG_(expand_file_name)(option, VG_(indexXA)(text, 0));
    VG_(deleteXA)(text);
    return path;
}

HChar *path_with_number(const HChar *path, ULong number)
{
    struct vg_stat status;
    if (!sr_isError(VG_(stat)(path, &status)) && VKI_S_ISCHR(status.mode))
        return VG_(strdup)("jitreg.path", path);
    HChar *numbered = VG_(malloc)("jitreg.path", VG_(strlen)(path) + 24);
    VG_(sprintf)(numbered, "%s.%llu", path, number);
    return numbered;
}
