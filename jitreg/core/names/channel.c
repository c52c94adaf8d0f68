/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The list of channels. */
#include "jitreg/core/names/channel.h"

#include "pub_core_libcassert.h"
#include "pub_core_libcbase.h"
#include "pub_core_mallocfree.h"
#include "pub_core_xarray.h"

#include "pub_core_libcprint.h"

#include "jitreg/core/pub_tool_jit.h"

STATIC_ASSERT(JR_SOURCES_MAX <= 8 * sizeof(UInt));

static const JrChannel *channel_list[JR_SOURCES_MAX];
static UInt channel_count;
static UInt channel_chosen = ~0U; /* bit N stands for source N */
static bool channel_is_any_on = true;

void jr_channels_add(JrChannel *channel)
{
    vg_assert(channel_count < JR_SOURCES_MAX);
    channel->source = (JrSource)channel_count;
    channel_list[channel_count++] = channel;
    if (channel->listener)
        jr_events_listen(channel->listener);
}

const JrChannel *jr_channels_at(UInt source)
{
    return source < channel_count ? channel_list[source] : NULL;
}

UInt VG_(jit_source_count)(void)
{
    return channel_count;
}

const HChar *VG_(jit_source_name)(JitSource source)
{
    return channel_list[source]->name;
}

const HChar *jr_channels_names(void)
{
    static XArray *names;
    if (!names) {
        names = VG_(newXA)(VG_(malloc), "jitreg.channels", VG_(free), sizeof(HChar));
        for (UInt i = 0; i < channel_count; i++)
            VG_(xaprintf)(names, "%s%s", i ? "," : "", channel_list[i]->name);
        VG_(addToXA)(names, "");
    }
    return VG_(indexXA)(names, 0);
}

bool jr_channels_choose(const HChar *list)
{
    if (!VG_(parse_enum_set)(jr_channels_names(), True, list, &channel_chosen))
        return false;
    channel_is_any_on = channel_chosen != 0;
    return true;
}

bool jr_channels_is_on(JrSource source)
{
    return (channel_chosen >> source & 1) != 0;
}

bool jr_channels_are_on(void)
{
    return channel_is_any_on;
}

bool jr_channels_option(const HChar *arg)
{
    for (UInt i = 0; i < channel_count; i++) {
        if (channel_list[i]->option && channel_list[i]->option(arg))
            return true;
    }
    return false;
}

void jr_channels_start(void)
{
    for (UInt i = 0; channel_is_any_on && i < channel_count; i++) {
        if (channel_list[i]->start)
            channel_list[i]->start();
    }
}

void VG_(jit_poll)(void)
{
    for (UInt i = 0; channel_is_any_on && i < channel_count; i++) {
        if (channel_list[i]->poll)
            channel_list[i]->poll();
    }
}

void jr_channels_search(void)
{
    for (UInt i = 0; channel_is_any_on && i < channel_count; i++) {
        if (channel_list[i]->search)
            channel_list[i]->search();
    }
}

void jr_channels_finish(void)
{
    VG_(jit_poll)();
    for (UInt i = 0; channel_is_any_on && i < channel_count; i++) {
        if (channel_list[i]->finish)
            channel_list[i]->finish();
    }
}

void jr_channels_inputs(JrInputVisitor *visit, void *context)
{
    for (UInt i = 0; channel_is_any_on && i < channel_count; i++) {
        if (channel_list[i]->inputs)
            channel_list[i]->inputs(visit, context);
    }
}

void jr_tally_reject(JrTally *tally, uint64_t position, const HChar *cause)
{
    if (tally->rejected++ > 0)
        return;
    tally->first_position = position;
    tally->first_cause = cause;
}
