/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The client requests that bring lines, inlined calls and unwind data. */
#include "jitreg/core/channels/tables/table_requests.h"

#include "pub_core_basics.h"
#include "pub_core_clreq.h"

#include "jitreg/core/channels/requests.h"
#include "jitreg/core/channels/tables/guest_frames.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/unwind/code_tables.h"

static bool request_line(const UWord *arg)
{
    static const HChar macro[] = "VALGRIND_JIT_REGISTER_LINE";
    const HChar *cause = NULL;
    SizeT size = 0;
    const HChar *file = jr_core_read_name(arg[3], &size, &cause);
    if (!file)
        return jr_requests_refuse(macro, arg[1], "the file name is ", cause);
    cause = jr_lines_register(jr_code_tables(macro).lines, arg[1], arg[2], file, size, arg[4]);
    if (cause)
        return jr_requests_refuse(macro, arg[1], "", cause);
    /* Profilers take an instruction's line when they translate it. */
    jr_core_discard(arg[1], arg[2]);
    jr_events_tell((JrNameEvent){JR_ON_LINE, .start = arg[1], .end = arg[2]});
    return true;
}

static bool request_inline(const UWord *arg)
{
    static const HChar macro[] = "VALGRIND_JIT_REGISTER_INLINE";
    JrTables tables = jr_code_tables(macro);
    JrCallSite site = {.line = arg[5]};
    const HChar *cause = NULL;
    SizeT size = 0;
    if (site.line != 0) {
        const HChar *file = jr_core_read_name(arg[4], &size, &cause);
        if (!file)
            return jr_requests_refuse(macro, arg[1], "the file name is ", cause);
        cause = jr_lines_add_file(tables.lines, file, size, &site.file);
        if (cause)
            return jr_requests_refuse(macro, arg[1], "", cause);
    }
    site.name = jr_core_read_name(arg[3], &size, &cause);
    site.name_size = size;
    if (!site.name)
        return jr_requests_refuse(macro, arg[1], "the name is ", cause);
    cause = jr_inlines_register(tables.inlines, arg[1], arg[2], &site);
    if (cause)
        return jr_requests_refuse(macro, arg[1], "", cause);
    jr_core_discard(arg[1], arg[2]);
    return true;
}

static bool request_unwind(const UWord *arg)
{
    const HChar *cause = jr_guest_frames_describe(arg[1], arg[2]);
    return !cause || jr_requests_refuse("VALGRIND_JIT_REGISTER_UNWIND", arg[1], "", cause);
}

void jr_table_requests_start(void)
{
    static JrRequest line = {.number = VG_USERREQ__JIT_REGISTER_LINE, .handle = request_line};
    static JrRequest unwind = {.number = VG_USERREQ__JIT_REGISTER_UNWIND, .handle = request_unwind};
    static JrRequest inlined = {.number = VG_USERREQ__JIT_REGISTER_INLINE,
                                .handle = request_inline};
    jr_requests_add(&line);
    jr_requests_add(&inlined);
    jr_requests_add(&unwind);
}
