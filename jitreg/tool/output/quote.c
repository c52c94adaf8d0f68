/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Words as a user would type them into a shell. */
#include "jitreg/tool/output/quote.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#include "jitreg/base/text.h"

const HChar *quote_word(const HChar *word)
{
    static const HChar safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=/.,:@%";
    static XArray *text;
    SizeT size = VG_(strlen)(word);
    HChar *escaped = VG_(malloc)("jitreg.word", 4 * size + 1);
    jr_text_escape(escaped, word, size);
    const HChar *quote = size && VG_(strspn)(word, safe) == size ? "" : "'";
    if (text)
        VG_(deleteXA)(text);
    text = VG_(newXA)(VG_(malloc), "jitreg.word", VG_(free), sizeof(HChar));
    VG_(xaprintf)(text, "%s", quote);
    for (const HChar *c = escaped; *c; c++)
        VG_(addBytesToXA)(text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    VG_(xaprintf)(text, "%s%c", quote, 0);
    VG_(free)(escaped);
    return VG_(indexXA)(text, 0);
}

const HChar *quote_path(const HChar *path)
{
    const HChar *directory = VG_(get_startup_wd)();
    SizeT length = directory ? VG_(strlen)(directory) : 0;
    if (length && VG_STREQN(length, path, directory) && path[length] == '/' && path[length + 1] &&
        path[length + 1] != '-')
        path += length + 1;
    return quote_word(path);
}
