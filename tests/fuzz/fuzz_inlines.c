/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The inlined calls in DWARF sections, which follow one another with a length before each. Reading
 * them must stay in bounds and leak nothing, and must give chains within the limit of depth. */
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/debuginfo/inline_tree.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/tables_fixture.h"

static void use_chain(const World *world, JrChain chain)
{
    for (int depth = 1; chain; depth++) {
        JrInlinedCall call = jr_inlines_call(&world->inlines, chain);
        assert(depth <= JR_INLINE_DEPTH_MAX && strlen(call.name) > 0);
        assert(call.position.line <= JR_LINE_MAX && !call.position.line == !*call.position.file);
        chain = call.outer;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    JrDwarf dwarf;
    JrCursor *sections[] = {&dwarf.info,     &dwarf.abbrev,   &dwarf.ranges,
                            &dwarf.rnglists, &dwarf.addr,     &dwarf.str_offsets,
                            &dwarf.str,      &dwarf.line_str, &dwarf.line};
    void *copies[JR_COUNT(sections)];
    JrCursor input = jr_cursor(data, size);
    for (size_t i = 0; i < JR_COUNT(sections); i++) {
        /* A block for each, so that ASan sees a read past its end. */
        size_t length = jr_read_u16(&input);
        length = length < jr_cursor_left(&input) ? length : jr_cursor_left(&input);
        copies[i] = length ? malloc(length) : NULL;
        jr_copy(copies[i], jr_read_bytes(&input, length), length);
        *sections[i] = jr_cursor(copies[i], length);
    }

    World *world = world_new(&fuzz_heap, JR_MACHINE_AMD64);
    world_name(world, "f", 0, UINT32_MAX);
    jr_history_watch(&world->registry.history, 0x1008, NULL);
    jr_inline_tree_read(&world->inlines, &dwarf, 1);
    for (JrPlateau run = {0}; run.end != UINT64_MAX;) {
        run = jr_steps_get(&world->lines.inlined, run.end);
        use_chain(world, (JrChain)run.value);
    }
    world_delete(world);
    for (size_t i = 0; i < JR_COUNT(copies); i++)
        free(copies[i]);
    return 0;
}
