/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parsing the monitor command, and printing entries and counts. */
#include "jitreg/core/names/monitor.h"

#include "pub_core_gdbserver.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"

#include "jitreg/core/host/demangle.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/messages.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/names/unnamed.h"

static void monitor_print_piece(const JrSlot *piece, Addr at)
{
    const JitEntry *entry = piece->item;
    VG_(gdb_printf)("0x%lx-0x%lx %s %s", (Addr)piece->start, (Addr)piece->end,
                    VG_(jit_source_name)(entry->source), jr_core_demangle(entry->name));
    if (at != entry->start)
        VG_(gdb_printf)("+%lu", (UWord)(at - entry->start));
    VG_(gdb_printf)("\n");
}

static void monitor_list(const JrRegistry *registry)
{
    const JrTable *live = &registry->live;
    for (JrPlace place = {0}; jr_table_at(live, place); place = jr_table_next(live, place))
        monitor_print_piece(jr_table_at(live, place), jr_table_at(live, place)->start);
    VG_(gdb_printf)("live entries: %lu\n", (UWord)registry->entry_count);
}

static const HChar *monitor_skip_spaces(const HChar *text)
{
    while (VG_(isspace)(*text))
        text++;
    return text;
}

static void monitor_look_up(const JrRegistry *registry, const HChar *text)
{
    HChar *end = NULL;
    Addr address = VG_(strtoull16)(text, &end);
    const JrSlot *piece = jr_registry_piece(registry, address);
    if (end == text || *monitor_skip_spaces(end))
        VG_(gdb_printf)("v.info jit: '%s' is not a hexadecimal address\n", text);
    else if (piece)
        monitor_print_piece(piece, address);
    else
        VG_(gdb_printf)("no entry covers 0x%lx\n", address);
}

/* Steps over `word` and the spaces around it, if it comes next. */
static bool monitor_accept(const HChar **text, const HChar *word)
{
    const HChar *at = monitor_skip_spaces(*text);
    SizeT length = VG_(strlen)(word);
    if (!VG_STREQN(length, at, word) || (at[length] && !VG_(isspace)(at[length])))
        return false;
    *text = monitor_skip_spaces(at + length);
    return true;
}

Bool VG_(jit_monitor_command)(const HChar *command)
{
    if (!monitor_accept(&command, "v.info") || !monitor_accept(&command, "jit"))
        return False;
    if (*command)
        monitor_look_up(jr_names_registry(), command);
    else
        monitor_list(jr_names_registry());
    return True;
}

static void monitor_print_input(const JrInput *input, void *context)
{
    (void)context;
    if (input->is_file && !input->is_missing)
        VG_(dmsg)("      jit: %'llu bytes parsed, %'llu rejected in %s\n", input->tally->bytes,
                  input->tally->rejected, jr_messages_escape(input->title));
}

void VG_(jit_print_stats)(void)
{
    const JrRegistry *registry = jr_names_registry();
    if (!jr_channels_are_on())
        return;
    VG_(dmsg)("      jit: %'lu live entries in %'lu pieces, %'lu bytes\n",
              (UWord)registry->entry_count, (UWord)registry->live.count, jr_heap_bytes_in_use());
    VG_(dmsg)("      jit: %'lu addresses in stacks, %'lu past names of them\n",
              (UWord)registry->history.open.count,
              (UWord)(registry->history.all.count - registry->history.open.count));
    jr_channels_inputs(monitor_print_input, NULL);
    JrBlockCounts blocks = jr_unnamed_counts();
    VG_(dmsg)("      jit: %'llu blocks of generated code, %'llu unnamed\n", blocks.all,
              blocks.unnamed);
    for (JitSource source = 0; source < VG_(jit_source_count)(); source++)
        VG_(dmsg)("      jit: %'llu entries added from %s\n", VG_(jit_source_entries)(source),
                  VG_(jit_source_name)(source));
}
