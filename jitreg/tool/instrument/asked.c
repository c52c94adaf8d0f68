/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/tool/instrument/asked.h"

#include "pub_tool_libcbase.h"

#include "jitreg/cache/digest.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/arch.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/signatures.h"
#include "jitreg/tool/symbols/functions.h"

/* An answer is one word, so for these it is a digest. */
static Region region;
static Stub stub;

static UWord find_region(UWord address, UWord unused)
{
    (void)unused;
    region = places_region(address);
    return jr_digest_word(jr_digest_word(jr_digest_word(region.kind, region.start), region.end),
                          region.entry);
}

Region asked_region(Addr address)
{
    VG_(jit_ask)(find_region, address, 0);
    return region;
}

static UWord is_fixed(UWord source, UWord target)
{
    return places_is_fixed(source, target);
}

Bool asked_is_fixed(Addr source, Addr target)
{
    return VG_(jit_ask)(is_fixed, source, target) != 0;
}

static UWord find_function(UWord address, UWord unused)
{
    (void)unused;
    return places_find(address).function;
}

UWord asked_function(Addr address)
{
    return VG_(jit_ask_each_run)(find_function, address, 0);
}

static UWord has_values(UWord address, UWord unused)
{
    (void)unused;
    Region found = places_region(address);
    /* Looking up code without a name would make an id for this address. */
    if (found.kind == REGION_UNNAMED && !found.name)
        return False;
    /* A wrapper or a replacement returns in the name of the function that it stands for. */
    if (found.name && (VG_STREQN(4, found.name, "_vgw") || VG_STREQN(4, found.name, "_vgr")))
        return True;
    UInt function = places_find(address).function;
    return functions[function].signature != 0;
}

Bool asked_has_values(Addr address)
{
    return signatures_given && VG_(jit_ask)(has_values, address, 0);
}

static UWord read_stub(UWord address, UWord unused)
{
    (void)unused;
    stub = (Stub){0};
    stub.slot = arch_stub_slot(address, &stub.instructions);
    if (stub.slot && VG_(jit_read_guest)(&stub.target, stub.slot, sizeof stub.target))
        stub.may_skip = !core_checks_code(address) && !core_has_debugger();
    else
        stub = (Stub){0};
    return jr_digest(0, &stub, sizeof stub);
}

Stub asked_stub(Addr address)
{
    VG_(jit_ask)(read_stub, address, 0);
    return stub;
}
