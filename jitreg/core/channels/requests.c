/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The VALGRIND_JIT_* client requests. */
#include "jitreg/core/glue.h"

#include "pub_core_clreq.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/host/needs.h"
#include "jitreg/core/unwind/tables.h"

enum {
    REQUEST_WARNINGS_PER_CAUSE = 10
};

/* Counts a refusal. Causes are string constants, so their addresses tell them apart. */
static uint64_t request_count_refusal(const HChar *cause)
{
    static JrMap refusals;
    uint64_t count = jr_map_get(&refusals, (Addr)cause) + 1;
    jr_map_put(&refusals, &jr_core_allocator, (Addr)cause, count);
    return count;
}

/* Warns that `macro` was refused for `address` because of `subject` and `cause`, which join into
 * one clause. Gives the request's result. */
static bool request_refuse(const HChar *macro, Addr address, const HChar *subject,
                           const HChar *cause)
{
    uint64_t count = request_count_refusal(cause);
    if (count <= REQUEST_WARNINGS_PER_CAUSE) {
        const HChar *last = count == REQUEST_WARNINGS_PER_CAUSE ? " (no more of these follow)" : "";
        VG_(umsg)("Warning: %s at 0x%lx refused: %s%s%s\n", macro, address, subject, cause, last);
    }
    return false;
}

static bool request_result(const HChar *macro, Addr address, JrRegistryStatus status)
{
    return status == JR_REGISTRY_OK ||
           request_refuse(macro, address, "", jr_registry_cause(status));
}

static bool request_register(const UWord *arg)
{
    static const HChar macro[] = "VALGRIND_JIT_REGISTER_MAP";
    JrRegistration registration = {.start = arg[2], .end = arg[3], .source = JR_SOURCE_REQUESTS};
    const HChar *cause = NULL;
    SizeT size = 0;
    registration.name = jr_core_read_name(arg[1], &size, &cause);
    registration.name_size = size;
    if (!registration.name)
        return request_refuse(macro, arg[2], "the name is ", cause);

    ULong before = VG_(jit_source_entries)(JitSourceRequests);
    if (!request_result(macro, arg[2], jr_core_add(&registration)))
        return false;
    /* The entry was there already, but the code under it may well be new. */
    if (VG_(jit_source_entries)(JitSourceRequests) == before)
        jr_core_discard(registration.start, registration.end);
    return true;
}

static bool request_unregister(const UWord *arg)
{
    return request_result("VALGRIND_JIT_UNREGISTER_MAP", arg[1],
                          jr_registry_remove(jr_core_registry(), arg[1]));
}

static bool request_move(const UWord *arg)
{
    return request_result("VALGRIND_JIT_MOVE_MAP", arg[1], jr_core_move(arg[1], arg[2]));
}

static bool request_line(const UWord *arg)
{
    static const HChar macro[] = "VALGRIND_JIT_REGISTER_LINE";
    const HChar *cause = NULL;
    SizeT size = 0;
    const HChar *file = jr_core_read_name(arg[3], &size, &cause);
    if (!file)
        return request_refuse(macro, arg[1], "the file name is ", cause);
    cause = jr_lines_register(jr_core_lines(), arg[1], arg[2], file, size, arg[4]);
    if (cause)
        return request_refuse(macro, arg[1], "", cause);
    /* Profilers take an instruction's line when they translate it. */
    jr_core_discard(arg[1], arg[2]);
    return true;
}

static bool request_unwind(const UWord *arg)
{
    const HChar *cause = jr_core_register_unwind(arg[1], arg[2]);
    return !cause || request_refuse("VALGRIND_JIT_REGISTER_UNWIND", arg[1], "", cause);
}

static const struct {
    UWord number;
    bool (*handle)(const UWord *arg);
} request_handlers[] = {
    {VG_USERREQ__JIT_REGISTER_MAP, request_register},
    {VG_USERREQ__JIT_UNREGISTER_MAP, request_unregister},
    {VG_USERREQ__JIT_MOVE_MAP, request_move},
    {VG_USERREQ__JIT_REGISTER_LINE, request_line},
    {VG_USERREQ__JIT_REGISTER_UNWIND, request_unwind},
};

Bool VG_(jit_handle_request)(const UWord *arg, UWord *result)
{
    *result = 0;
    /* Some tools warn about any request that is not their own. */
    if (VG_IS_TOOL_USERREQ('J', 'R', arg[0]))
        return !jr_tool_needs().takes_tracing_requests;

    for (SizeT i = 0; i < JR_COUNT(request_handlers); i++) {
        if (request_handlers[i].number == arg[0]) {
            *result = jr_core_source_enabled(JR_SOURCE_REQUESTS) && request_handlers[i].handle(arg);
            return True;
        }
    }
    return False;
}
