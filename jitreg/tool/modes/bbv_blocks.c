/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The basic blocks of --mode=bbv. */
#include "jitreg/tool/modes/bbv_blocks.h"

#include "jitreg/base/map.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/places.h"
#include "jitreg/trace/format.h"

typedef struct {
    Addr address;
    UInt function;
    UInt checksum;
    ULong id; /* 0 until it is in a vector */
} BasicBlock;

static BasicBlock *blocks;
static size_t capacity;
static UInt count = BLOCKS_REST + 1;
static JrMap by_address;

static UInt *by_id;
static size_t id_capacity;
static size_t id_count;
static ULong id_base;

UInt blocks_find(Addr address, SizeT size)
{
    BasicBlock block = {address, places_find(address).function,
                        jr_trace_checksum((const void *)address, size), 0};
    UInt index = (UInt)jr_map_get(&by_address, address);
    if (index && blocks[index].checksum == block.checksum &&
        functions_compare(NULL, blocks[index].function, block.function) == JR_KIN_SAME)
        return index;
    if (!JR_RESERVE(&jr_core_allocator, blocks, capacity, count + (size_t)1))
        return BLOCKS_REST;
    blocks[count] = block;
    jr_map_put(&by_address, &jr_core_allocator, address, count);
    return count++;
}

UInt blocks_count(void)
{
    return count;
}

void blocks_begin(ULong last)
{
    while (id_count)
        blocks[by_id[--id_count]].id = 0;
    id_base = last;
}

ULong blocks_id(UInt index)
{
    if (!blocks[index].id && JR_RESERVE(&jr_core_allocator, by_id, id_capacity, id_count + 1)) {
        by_id[id_count++] = index;
        blocks[index].id = blocks_last_id();
    }
    return blocks[index].id;
}

ULong blocks_last_id(void)
{
    return id_base + id_count;
}

void blocks_write_map(Text *text)
{
    for (size_t i = 0; i < id_count; i++) {
        const BasicBlock *block = &blocks[by_id[i]];
        const HChar *name = by_id[i] == BLOCKS_REST ? "<other blocks>"
                            : block->function       ? functions_name(block->function)
                                                    : "<linker stub>";
        text_print(text, "F:%llu:%lx:%s\n", block->id, block->address, name);
    }
}
