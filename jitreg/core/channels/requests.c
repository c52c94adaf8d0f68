/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The client requests that name code. */
#include "jitreg/core/channels/requests.h"

#include "pub_core_clreq.h"
#include "pub_core_libcprint.h"

#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/messages.h"
#include "jitreg/core/host/needs.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

enum {
    REQUEST_WARNINGS_PER_CAUSE = 10,
    REQUEST_REGISTER_LATE_MAP = 0x1708 /* only jitreg.h has its macro */
};

JrChannel jr_requests_channel = {.name = "requests", .title = "client requests", .is_prompt = true};

bool jr_requests_refuse(const HChar *macro, Addr address, const HChar *subject, const HChar *cause)
{
    ULong count = jr_messages_count(cause);
    if (count <= REQUEST_WARNINGS_PER_CAUSE) {
        const HChar *last = count == REQUEST_WARNINGS_PER_CAUSE ? " (no more of these follow)" : "";
        VG_(umsg)("Warning: %s at 0x%lx refused: %s%s%s\n", macro, address, subject, cause, last);
    }
    return false;
}

static bool request_result(const HChar *macro, Addr address, JrRegistryStatus status)
{
    return status == JR_REGISTRY_OK ||
           jr_requests_refuse(macro, address, "", jr_registry_cause(status));
}

static bool request_register(const UWord *arg)
{
    bool late = arg[0] == REQUEST_REGISTER_LATE_MAP;
    const HChar *macro = late ? "VALGRIND_JIT_REGISTER_LATE_MAP" : "VALGRIND_JIT_REGISTER_MAP";
    JrRegistration registration = {
        .start = arg[2], .end = arg[3], .source = jr_requests_channel.source, .late = late};
    const HChar *cause = NULL;
    SizeT size = 0;
    registration.name = jr_core_read_name(arg[1], &size, &cause);
    registration.name_size = size;
    if (!registration.name)
        return jr_requests_refuse(macro, arg[2], "the name is ", cause);

    JrAddition addition = jr_names_add(&registration);
    if (!request_result(macro, arg[2], addition.status))
        return false;
    if (!addition.is_new)
        jr_names_renew(registration.start, registration.end);
    return true;
}

static bool request_unregister(const UWord *arg)
{
    return request_result("VALGRIND_JIT_UNREGISTER_MAP", arg[1], jr_names_remove(arg[1]));
}

static bool request_move(const UWord *arg)
{
    return request_result("VALGRIND_JIT_MOVE_MAP", arg[1], jr_names_move(arg[1], arg[2]));
}

static JrRequest request_for_names[] = {
    {VG_USERREQ__JIT_REGISTER_MAP, request_register, &request_for_names[1]},
    {VG_USERREQ__JIT_UNREGISTER_MAP, request_unregister, &request_for_names[2]},
    {VG_USERREQ__JIT_MOVE_MAP, request_move, &request_for_names[3]},
    {REQUEST_REGISTER_LATE_MAP, request_register, NULL},
};

static JrRequest *requests = request_for_names;

void jr_requests_add(JrRequest *request)
{
    request->next = requests;
    requests = request;
}

Bool VG_(jit_handle_request)(const UWord *arg, UWord *result)
{
    *result = 0;
    /* Some tools warn about any request that is not their own. */
    if (VG_IS_TOOL_USERREQ('J', 'R', arg[0]))
        return !jr_tool_needs().takes_tracing_requests;

    for (const JrRequest *request = requests; request; request = request->next) {
        if (request->number == arg[0]) {
            *result = jr_channels_is_on(jr_requests_channel.source) && request->handle(arg);
            return True;
        }
    }
    return False;
}
