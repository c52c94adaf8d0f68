/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A frame that is not the top one stands just before the address that the next one returns to. */
#include "jitreg/tool/modes/sample_lines.h"

#include "jitreg/base/map.h"
#include "jitreg/base/varint.h"
#include "jitreg/cache/digest.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/output/recording.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/places.h"

enum {
    CACHE_SIZE = 1 << 12,
    LISTS_REMEMBERED = 1 << 18, /* past it, a list may be written again under a new id */
};

typedef struct {
    Addr address;
    UInt function;
    UInt changes;
    UInt file;
    UInt line;
} Position;

static Position cache[CACHE_SIZE];
static UInt changes; /* to the names of generated code */
static JrMap lists;  /* by digest */
static ULong last;

static void on_change(const JitChange *change)
{
    (void)change;
    changes++;
}

void sample_lines_begin(ULong last_id)
{
    static Bool listens;
    if (!listens)
        VG_(jit_listen)(on_change);
    listens = True;
    jr_map_free(&lists, &jr_core_allocator);
    last = last_id;
}

ULong sample_lines_last_id(void)
{
    return last;
}

/* It has no file unless the address lies in the function. */
static Position find_position(Addr address, UInt function)
{
    UInt flags = functions[function].flags;
    const UInt nameless = JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED;
    if (!address || (flags & (JR_FUNCTION_LOGICAL | JR_FUNCTION_SYNTHETIC)) || flags == nameless)
        return (Position){0};
    Position *cached = &cache[(address ^ address >> 12) % CACHE_SIZE];
    if (cached->address == address && cached->function == function && cached->changes == changes)
        return *cached;
    Position found = {address, function, changes, 0, 0};
    UInt there = places_find(address).function;
    if (there && functions_compare(NULL, there, function) != JR_KIN_DISTINCT)
        found.file = functions_source(address, &found.line);
    /* The lines of generated code may be yet to come. */
    if (found.file || !(flags & JR_FUNCTION_JIT))
        *cached = found;
    return found;
}

static ULong list_id(const uint8_t *list, size_t size)
{
    uint64_t digest = jr_digest(size, list, size);
    ULong id = jr_map_get(&lists, digest);
    if (id || recording_is_full())
        return id;
    if (lists.count == LISTS_REMEMBERED)
        jr_map_free(&lists, &jr_core_allocator);
    jr_map_put(&lists, &jr_core_allocator, digest, ++last);
    jr_encode_data(&recording_encoder, &(JrFields){JR_RECORD_CALL_LINES, 1, {last}, {NULL}}, list,
                   size);
    return last;
}

SampleLines sample_lines_find(const JrStack *stack, Addr ip)
{
    static uint8_t list[SAMPLE_FRAMES_MAX * 2 * JR_VARINT_MAX];
    uint8_t *end = list;
    size_t size = 0; /* up to the last caller that has a line */
    size_t count = 0;
    SampleLines lines = {0};
    for (const JrFrame *frame = stack->top; frame > stack->frames && count < SAMPLE_FRAMES_MAX;
         frame--) {
        Position position = frame->shown ? find_position(ip, frame->shown) : (Position){0};
        if (frame->shown && !count++) {
            lines = (SampleLines){position.file, position.line, 0};
        } else if (frame->shown) {
            end = jr_put_varint(jr_put_varint(end, position.file), position.line);
            size = position.file ? (size_t)(end - list) : size;
        }
        if (frame->kind == JR_FRAME_CALLED)
            ip = frame->return_address ? frame->return_address - 1 : 0;
        else if (frame->kind == JR_FRAME_JUMPED)
            ip = 0;
    }
    lines.callers = size ? list_id(list, size) : 0;
    return lines;
}
