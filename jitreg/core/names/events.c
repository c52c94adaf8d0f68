/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The list of listeners. */
#include "jitreg/core/names/events.h"

#include "jitreg/core/host/heap.h"

static JrListener **events_listeners;
static size_t events_count;
static size_t events_capacity;

void jr_events_listen(JrListener *listener)
{
    if (JR_RESERVE(&jr_core_allocator, events_listeners, events_capacity, events_count + 1))
        events_listeners[events_count++] = listener;
}

void jr_events_tell(JrNameEvent event)
{
    for (size_t i = 0; i < events_count; i++)
        events_listeners[i](&event);
}
