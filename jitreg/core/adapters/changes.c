/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the core's events to the tools' JitChange. */
#include "jitreg/core/adapters/changes.h"

#include "jitreg/core/host/demangle.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_tool_jit.h"

typedef void ChangeListener(const JitChange *change);

static ChangeListener **changes_listeners;
static size_t changes_count;
static size_t changes_capacity;
static void (*changes_before_naming)(Addr start, Addr end);
static void (*changes_on_line)(Addr start, Addr end);

void VG_(jit_listen)(ChangeListener *listener)
{
    if (JR_RESERVE(&jr_core_allocator, changes_listeners, changes_capacity, changes_count + 1))
        changes_listeners[changes_count++] = listener;
}

void VG_(jit_listen_before_naming)(void (*listener)(Addr start, Addr end))
{
    changes_before_naming = listener;
}

void VG_(jit_listen_to_lines)(void (*listener)(Addr start, Addr end))
{
    changes_on_line = listener;
}

static void changes_tell(JitChangeKind kind, const JrNameEvent *event)
{
    for (size_t i = 0; i < changes_count; i++) {
        JitChange change = {kind, event->start, event->end, .is_gone = event->is_gone};
        /* A listener's own lookups overwrite the demangled name, so each gets it anew. */
        if (event->change) {
            change.from = event->change->from;
            change.name = jr_core_demangle(event->entry->name);
            change.source = event->entry->source;
            change.late = event->change->late;
            change.entry = (JitEntryRef){event->entry, event->entry->start, event->entry->end,
                                         jr_history_is_buffer(event->entry)};
        }
        changes_listeners[i](&change);
    }
}

static void changes_listen(const JrNameEvent *event)
{
    if (event->kind == JR_ON_NAMING && changes_before_naming)
        changes_before_naming(event->start, event->end);
    else if (event->kind == JR_ON_LINE && changes_on_line)
        changes_on_line(event->start, event->end);
    else if (event->kind == JR_ON_ADDED)
        changes_tell(JitAdded, event);
    else if (event->kind == JR_ON_CODE_GONE)
        changes_tell(JitUnmapped, event);
    else if (event->kind == JR_ON_CHANGED && event->change->kind != JR_CHANGE_ADDED)
        changes_tell(event->change->kind == JR_CHANGE_MOVED ? JitMoved : JitRetired, event);
}

void jr_changes_start(void)
{
    jr_events_listen(changes_listen);
}
