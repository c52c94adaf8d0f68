/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of bodies, and of the files that hold their bytes. */
#include "jitreg/tool/code/bodies.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/base/strings.h"
#include "jitreg/cache/digest.h"
#include "jitreg/tool/code/room.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/objects.h"
#include "jitreg/trace/code_items.h"

enum {
    KEPT_BYTES_MAX = 1 << 20,
    STUB_SIZE = 16,
};

Body *bodies;

static size_t capacity;
static UInt last;
static JrMap by_key;
static uint64_t last_key; /* of the latest body for an entry */
static JrStrings files;
static JrMap mapped_files; /* an object's start, to its file's id plus one */

UInt bodies_last(void)
{
    return last;
}

UInt bodies_last_object(void)
{
    return (UInt)files.count;
}

ObjectFile bodies_object(UInt id)
{
    ObjectFile file;
    jr_copy(&file, jr_strings_text(&files, id), sizeof file);
    return file;
}

void bodies_forget_objects(void)
{
    jr_map_free(&mapped_files, &jr_core_allocator);
}

static bool read_file(void *descriptor, uint64_t offset, void *to, size_t size)
{
    SysRes got = CORE_SYSCALL(__NR_pread64, (UWord) * (Int *)descriptor, (UWord)to, size, offset);
    return !sr_isError(got) && sr_Res(got) == size;
}

/* 0 unless the file that is mapped there can still be opened by its name. */
static UInt identify_file(const Object *object)
{
    const NSegment *segment = VG_(am_find_nsegment)(object->start);
    const HChar *path = segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    struct vg_stat status;
    if (!path || sr_isError(VG_(stat)(path, &status)) || status.ino != segment->ino ||
        !VKI_S_ISREG(status.mode))
        return 0;
    Int descriptor = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (descriptor < 0)
        return 0;
    ObjectFile file = {object->path, (ULong)status.size, 0};
    Bool is_read = jr_object_fingerprint(read_file, &descriptor, file.size, &file.fingerprint);
    VG_(close)(descriptor);
    return is_read ? jr_strings_add(&files, &jr_core_allocator, (const char *)&file, sizeof file)
                   : 0;
}

static UInt find_file(const Object *object)
{
    if (!jr_map_get(&mapped_files, object->start))
        jr_map_put(&mapped_files, &jr_core_allocator, object->start, identify_file(object) + 1ULL);
    return (UInt)jr_map_get(&mapped_files, object->start) - 1;
}

static UInt add(Body body)
{
    ROOM_FOR(bodies, capacity, last + (size_t)1);
    bodies[++last] = body;
    return last;
}

static uint64_t key_of(Addr start, Addr end, uint64_t rest)
{
    return jr_digest_word(jr_digest_word(jr_digest_word(0, start), end), rest);
}

/* Also sets the checksum. */
static UChar *copy_bytes(Body *body)
{
    SizeT size = body->end - body->start;
    UChar *bytes = VG_(malloc)("jitreg.bytes", size);
    if (!VG_(jit_read_guest)(bytes, body->start, size)) {
        VG_(free)(bytes);
        return NULL;
    }
    body->checksum = jr_trace_checksum(bytes, size);
    return bytes;
}

void bodies_keep_bytes(UInt id)
{
    Body *body = &bodies[id];
    UChar *bytes = body->end - body->start <= KEPT_BYTES_MAX ? copy_bytes(body) : NULL;
    if (bytes) {
        VG_(free)(body->bytes);
        body->bytes = bytes;
    }
}

UInt bodies_in_object(const Region *region, Addr address)
{
    const Object object = *objects_find(address);
    Body body = {.start = region->start, .end = region->end, .bias = object.bias};
    body.is_stub = region->kind == REGION_STUB;
    if (body.is_stub)
        body.end = VG_MIN(address + STUB_SIZE, object.end);
    /* Code in a gap between functions is named after the gap, unless a stub begins that. */
    body.function = body.is_stub ? 0 : places_find(body.start).function;
    if (!body.function && !body.is_stub)
        body.function = places_find(address).function;
    if (!body.function)
        body.function = functions_find("<linker stub>", object.path, JR_FUNCTION_SYNTHETIC, 0);
    body.object = find_file(&object);
    uint64_t key = key_of(body.start, body.end, (uint64_t)body.object << 32 | body.function);
    UInt id = (UInt)jr_map_get(&by_key, key);
    if (id)
        return id;
    UInt line = 0;
    body.has_lines = VG_(get_linenum)(VG_(current_DiEpoch)(), body.start, &line);
    const NSegment *segment = VG_(am_find_nsegment)(address);
    body.offset = (ULong)segment->offset + (body.start - segment->start);
    if (body.object)
        VG_(free)(copy_bytes(&body));
    jr_map_put(&by_key, &jr_core_allocator, key, id = add(body));
    if (!body.object)
        bodies_keep_bytes(id);
    return id;
}

static UInt path_at(Addr address)
{
    const HChar *file = VG_(jit_mapped_file)(address);
    return functions_find_path(file ? file : "[jit]");
}

static uint64_t key_of_entry(const JitEntryRef *entry, const HChar *name)
{
    return key_of(entry->start, entry->end, jr_digest(1, name, VG_(strlen)(name)));
}

UInt bodies_of_entry(const JitEntryRef *entry, const HChar *name)
{
    uint64_t key = key_of_entry(entry, name);
    UInt id = (UInt)jr_map_get(&by_key, key);
    if (id)
        return id;
    UInt function = functions_find(name, path_at(entry->start), JR_FUNCTION_JIT, entry->start);
    functions_add_entry(function, entry->start);
    id = add((Body){.start = entry->start, .end = entry->end, .function = function});
    jr_map_put(&by_key, &jr_core_allocator, last_key = key, id);
    return id;
}

void bodies_replace_last(UInt older)
{
    VG_(free)(bodies[last--].bytes);
    jr_map_put(&by_key, &jr_core_allocator, last_key, older);
}

void bodies_renew(const JitEntryRef *entry, const HChar *name)
{
    jr_map_remove(&by_key, key_of_entry(entry, name));
}

UInt bodies_unnamed_function(Addr address)
{
    HChar name[24];
    VG_(sprintf)(name, "0x%lx", address);
    return functions_find(name, path_at(address), JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED, address);
}

UInt bodies_of_unnamed(Addr start, Addr end, Bool may_get_name)
{
    Body body = {.start = start, .end = end};
    if (!may_get_name) {
        body.function = bodies_unnamed_function(start);
        return add(body);
    }
    body.function = functions_find_unnamed(start, path_at(start), 0, 0);
    uint64_t key = key_of(start, end, body.function);
    if (!jr_map_get(&by_key, key))
        jr_map_put(&by_key, &jr_core_allocator, key, add(body));
    return (UInt)jr_map_get(&by_key, key);
}
