/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing the closing note from the channels' descriptions. */
#include "jitreg/core/names/closing.h"

#include "pub_core_basics.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/core/host/makers.h"
#include "jitreg/core/host/messages.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/unnamed.h"
#include "jitreg/core/pub_tool_jit.h"

enum {
    /* Most runtimes leave a few stubs out of their lists, and no flag would help with those. */
    CLOSING_BLOCKS_PER_UNNAMED = 100
};

/* Of the inputs that the runtime made by itself. */
typedef struct {
    bool has_names;
    bool has_trouble;
} ClosingVerdict;

static const HChar *closing_why_unread(const JrInput *input)
{
    return input->tally->refusal ? input->tally->refusal : input->absence;
}

static void closing_print_input(const JrInput *input)
{
    const JrTally *tally = input->tally;
    const HChar *title = jr_messages_escape(input->title);
    if (closing_why_unread(input)) {
        VG_(umsg)("  %s: not read: %s\n", title, closing_why_unread(input));
        if (!tally->bytes)
            return;
    }
    VG_(umsg)("  %s: %'llu read, %'llu rejected\n", title, tally->names, tally->rejected);
    if (tally->rejected && tally->first_position)
        VG_(umsg)("    first at %s %llu: %s\n", input->unit, tally->first_position,
                  tally->first_cause);
    else if (tally->rejected)
        VG_(umsg)("    first: %s\n", tally->first_cause);
}

static void closing_list_input(const JrInput *input, void *context)
{
    ClosingVerdict *verdict = context;
    if (!input->is_inherited || input->tally->bytes)
        closing_print_input(input);
    if (!input->is_given) {
        verdict->has_names |= input->is_file && input->tally->names;
        verdict->has_trouble |= input->tally->rejected || input->tally->refusal;
    }
}

static void closing_list_channels(void)
{
    const JrChannel *channel;
    for (UInt i = 0; (channel = jr_channels_at(i)); i++) {
        if (channel->title && !channel->inputs && VG_(jit_source_entries)(i))
            VG_(umsg)("  %s: %'llu read\n", channel->title, VG_(jit_source_entries)(i));
    }
    for (UInt i = 0; (channel = jr_channels_at(i)); i++) {
        if (!jr_channels_is_on(channel->source))
            VG_(umsg)("  %s: turned off by --jit-sources\n", channel->name);
    }
    for (UInt i = 0; (channel = jr_channels_at(i)); i++) {
        if (!jr_channels_is_on(channel->source) && channel->advice_if_off)
            VG_(umsg)("%s\n", channel->advice_if_off);
    }
}

/* A flag helps only a runtime that publishes nothing so far. */
static const HChar *closing_advice(ClosingVerdict verdict, bool *can_be_set_up)
{
    if (verdict.has_names)
        return "The runtime does publish names, but gave none for that code.";
    if (verdict.has_trouble)
        return "The runtime does publish names, but they could not be used; see above.";
    return jr_makers_advice(can_be_set_up);
}

static void closing_print_note(JrBlockCounts blocks)
{
    ClosingVerdict verdict = {0};
    VG_(umsg)("Generated code ran without a name: %'llu of %'llu blocks. Sources of names:\n",
              blocks.unnamed, blocks.all);
    jr_channels_inputs(closing_list_input, &verdict);
    closing_list_channels();
    bool can_be_set_up = false;
    VG_(umsg)("%s\n", closing_advice(verdict, &can_be_set_up));
    if (can_be_set_up)
        VG_(umsg)("`jitreg run` and `jitreg record` set such runtimes up for you.\n");
    VG_(umsg)("\n");
}

static void closing_warn_if_given(const JrInput *input, void *context)
{
    (void)context;
    if (input->is_given && !input->is_inherited &&
        (closing_why_unread(input) || input->tally->rejected)) {
        VG_(umsg)("Warning: a file given with --jit-symbols has a problem:\n");
        closing_print_input(input);
    }
}

void jr_closing_print(void)
{
    JrBlockCounts blocks = jr_unnamed_counts();
    bool is_wanted = VG_(clo_verbosity) > 0 && !VG_(clo_xml);
    bool is_only_stubs = blocks.unnamed < blocks.all && jr_makers_hide_stubs();
    if (is_wanted && !is_only_stubs && blocks.unnamed * CLOSING_BLOCKS_PER_UNNAMED > blocks.all)
        closing_print_note(blocks);
    else
        jr_channels_inputs(closing_warn_if_given, NULL);
}
