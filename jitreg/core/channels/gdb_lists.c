/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping the registry in step with the guest's lists of objects for GDB. */
#include "jitreg/core/channels/gdb_lists.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcbase.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/names.h"

enum {
    GDB_VERSION = 1,
    GDB_REGISTER = 1,
    GDB_UNREGISTER = 2,
    /* One call may stand for any number of changes, but walking the whole list each time would be
     * quadratic. So each call pays for this many steps of the next whole walk. */
    GDB_STEPS_PER_CALL = 64
};

/* These two are laid out as in the guest. */
typedef struct {
    UInt version;
    UInt action;
    Addr relevant;
    Addr first;
} GdbDescriptor;

typedef struct {
    Addr next;
    Addr previous;
    Addr bytes;
    ULong size;
} GdbEntry;

typedef struct {
    Addr bytes;
    ULong size;
    JrSource source;
    UInt owner;
    ULong walk;      /* the last one that met it */
    Addr start, end; /* spans its functions */
} GdbObject;

typedef struct GdbList {
    struct GdbList *next;
    Addr address;
    JrSource source;
    GdbDescriptor seen;
    JrMap objects; /* by the address of their entry */
    SizeT steps;   /* saved up */
} GdbList;

static GdbList *gdb_lists;
static ULong gdb_walk;
static JrTally gdb_tally;
static void (*gdb_table_reader)(const JrElf *object, UInt owner);

void jr_gdb_lists_set_table_reader(void (*read)(const JrElf *object, UInt owner))
{
    gdb_table_reader = read;
}

const JrTally *jr_gdb_lists_tally(void)
{
    return &gdb_tally;
}

static void gdb_symbol(void *context, const JrSymbol *symbol)
{
    GdbObject *object = context;
    object->start = VG_MIN(object->start, symbol->start);
    object->end = VG_MAX(object->end, symbol->end);
    jr_names_add_symbol(&gdb_tally, symbol,
                        (JrRegistration){.source = object->source, .owner = object->owner});
}

static void gdb_reject(void *context, uint64_t position, const char *cause)
{
    (void)context;
    jr_tally_reject(&gdb_tally, position, cause);
}

static void gdb_parse(GdbObject *object, const UChar *bytes)
{
    JrElf elf;
    const HChar *cause = jr_elf_open(&elf, bytes, object->size);
    if (cause) {
        jr_tally_reject(&gdb_tally, 0, cause);
        return;
    }
    jr_elf_symbols(&elf,
                   &(JrSymbolSink){.symbol = gdb_symbol, .reject = gdb_reject, .context = object});
    if (gdb_table_reader)
        gdb_table_reader(&elf, object->owner);
}

static void gdb_load(GdbObject *object)
{
    UChar magic[4] = {0};
    bool readable = jr_core_read_guest(magic, object->bytes, VG_MIN(object->size, sizeof magic));
    /* Some runtimes have a format of their own, for a plug-in of GDB's. */
    if (readable && !jr_is_elf(magic, sizeof magic))
        return;
    if (object->size > JR_ELF_OBJECT_MAX) {
        jr_tally_reject(&gdb_tally, 0, "the object is past the limit of 1 GiB");
        return;
    }
    UChar *bytes = NULL;
    if (readable && VG_(am_is_valid_for_client)(object->bytes, object->size, VKI_PROT_READ))
        bytes = jr_alloc(&jr_core_allocator, object->size, 1);
    if (bytes && jr_core_read_guest(bytes, object->bytes, object->size)) {
        gdb_tally.bytes += object->size;
        gdb_parse(object, bytes);
    } else {
        jr_tally_reject(&gdb_tally, 0, "the object cannot be read");
    }
    jr_free(&jr_core_allocator, bytes);
}

static void gdb_withdraw(GdbList *list, Addr entry)
{
    GdbObject *object = (GdbObject *)(Addr)jr_map_remove(&list->objects, entry);
    if (object && object->start < object->end)
        jr_names_withdraw(object->owner, object->start, object->end);
    jr_free(&jr_core_allocator, object);
}

/* Gives the object of the entry at `at`, which it loads unless that was done before. */
static GdbObject *gdb_visit(GdbList *list, Addr at, const GdbEntry *entry, bool *is_new)
{
    static UInt owners;
    GdbObject *object = (GdbObject *)(Addr)jr_map_get(&list->objects, at);
    *is_new = !object || object->bytes != entry->bytes || object->size != entry->size;
    if (!*is_new)
        return object;
    gdb_withdraw(list, at);
    owners = owners % UINT32_MAX + 1;
    object = jr_alloc(&jr_core_allocator, 1, sizeof *object);
    *object = (GdbObject){entry->bytes, entry->size, list->source, owners, .start = ~(Addr)0};
    jr_map_put(&list->objects, &jr_core_allocator, at, (Addr)object);
    gdb_load(object);
    return object;
}

/* A runtime may call the hook before it unlinks the entry. */
static bool gdb_is_leaving(const GdbList *list, Addr at)
{
    return list->seen.action == GDB_UNREGISTER && at == list->seen.relevant;
}

/* Loads entries from `at` on, up to the first that is known. */
static void gdb_load_run(GdbList *list, Addr at, bool backward)
{
    GdbEntry entry;
    for (bool is_new = true;
         is_new && at && !gdb_is_leaving(list, at) && jr_core_read_guest(&entry, at, sizeof entry);
         at = backward ? entry.previous : entry.next)
        gdb_visit(list, at, &entry, &is_new);
}

static void gdb_withdraw_unmet(GdbList *list)
{
    for (SizeT i = 0; i < list->objects.capacity; i++) {
        const JrMapSlot *slot = &list->objects.slots[i];
        /* A removal may pull another object into this slot. */
        while (slot->value && ((const GdbObject *)(Addr)slot->value)->walk != gdb_walk)
            gdb_withdraw(list, slot->key);
    }
}

static void gdb_walk_whole(GdbList *list)
{
    gdb_walk++;
    GdbEntry entry;
    bool passed_leaving = false;
    for (Addr at = list->seen.first; at; at = entry.next) {
        bool is_new = false;
        if (!jr_core_read_guest(&entry, at, sizeof entry)) {
            jr_tally_reject(&gdb_tally, 0, "the list has an entry that cannot be read");
            return;
        }
        GdbObject *object = gdb_is_leaving(list, at) ? NULL : gdb_visit(list, at, &entry, &is_new);
        if (object ? object->walk == gdb_walk : passed_leaving)
            break; /* the list is a ring */
        if (object)
            object->walk = gdb_walk;
        passed_leaving |= !object;
    }
    gdb_withdraw_unmet(list);
}

static void gdb_read_list(GdbList *list, bool was_called)
{
    GdbDescriptor now;
    if (!jr_core_read_guest(&now, list->address, sizeof now) ||
        (!was_called && jr_equal(&now, &list->seen, sizeof now)))
        return;
    list->seen = now;
    if (now.version != GDB_VERSION) {
        jr_tally_reject(&gdb_tally, 0, "the descriptor's version is not 1");
        return;
    }
    /* Also for a registration: the entry and its bytes may have been reused for another object. */
    if (now.action == GDB_REGISTER || now.action == GDB_UNREGISTER)
        gdb_withdraw(list, now.relevant);
    GdbEntry entry;
    if (now.action == GDB_REGISTER && jr_core_read_guest(&entry, now.relevant, sizeof entry)) {
        gdb_load_run(list, now.relevant, false);
        gdb_load_run(list, entry.previous, true);
    }
    gdb_load_run(list, now.first, false);

    list->steps += GDB_STEPS_PER_CALL;
    if (list->steps >= list->objects.capacity) {
        list->steps = 0;
        gdb_walk_whole(list);
    }
}

/* Symbols get interposed, so the hook of one object may well speak for the list of another. */
void jr_gdb_lists_read(Addr called)
{
    for (GdbList *list = gdb_lists; list; list = list->next)
        gdb_read_list(list, list->address == called);
}

void jr_gdb_lists_add(Addr descriptor, JrSource source)
{
    for (const GdbList *known = gdb_lists; known; known = known->next) {
        if (known->address == descriptor)
            return;
    }
    GdbList *list = jr_alloc(&jr_core_allocator, 1, sizeof *list);
    *list = (GdbList){gdb_lists, descriptor, source, .seen.version = GDB_VERSION};
    gdb_lists = list;
}

void jr_gdb_lists_drop(Addr start, Addr end)
{
    for (GdbList **link = &gdb_lists, *list; (list = *link);) {
        if (list->address < start || list->address >= end) {
            link = &list->next;
            continue;
        }
        *link = list->next;
        gdb_walk++;
        gdb_withdraw_unmet(list);
        jr_map_free(&list->objects, &jr_core_allocator);
        jr_free(&jr_core_allocator, list);
    }
}
