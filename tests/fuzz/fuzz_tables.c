/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lines and unwind data from an ELF object, a jitdump or a bare .eh_frame, whichever the input is.
 * Reading them and using the result must stay in bounds, and leak nothing. */
#include <string.h>

#include "jitreg/registry/jitdump.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/tables_fixture.h"

static void take_symbol(void *context, const JrSymbol *symbol)
{
    World *world = context;
    size_t before = world->registry.added[0];
    const JrSlot *piece = world_name(world, "f", symbol->start, symbol->end);
    jr_records_load(&world->records, &world->tables, symbol, piece,
                    before == world->registry.added[0]);
    jr_history_watch(&world->registry.history, symbol->start, NULL);
}

static void take_lines(void *context, JrCursor body)
{
    World *world = context;
    jr_records_take_lines(&world->records, &world->tables, body);
}

static void take_unwind(void *context, JrCursor body)
{
    World *world = context;
    jr_records_take_unwind(&world->records, &world->tables, body);
}

static void ignore(void *context, uint64_t position, const char *cause)
{
    (void)context, (void)position, (void)cause;
}

static void use_everything(const World *world)
{
    static const uint8_t bytes[256];
    const JrStackMemory stack = {bytes, 0x1000, 0x1000 + sizeof bytes};
    for (JrPlateau run = {0}; run.end != UINT64_MAX;) {
        const JrUnwindRule *rule = jr_unwind_find(&world->unwind, run.end);
        JrUnwindRegisters frame = {run.end, 0x1080, 0x10c0, 0x2000};
        assert(!rule || !jr_rule_step(rule, &stack, &frame) || frame.sp >= 0x1080);
        run = jr_steps_get(&world->unwind.described, run.end);
    }
    for (JrPlateau run = {0}; run.end != UINT64_MAX;) {
        run = jr_steps_get(&world->lines.steps, run.end);
        uint64_t file = run.value >> 32;
        assert(!run.value || (file > 0 && file <= world->lines.files.count &&
                              (uint32_t)run.value <= JR_LINE_MAX));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    World *world = world_new(&fuzz_heap, size % 2 ? JR_MACHINE_ARM64 : JR_MACHINE_AMD64);
    JrSymbolSink sink = {.symbol = take_symbol,
                         .reject = ignore,
                         .lines = take_lines,
                         .unwind = take_unwind,
                         .context = world};
    JrElf elf;
    if (!jr_elf_open(&elf, data, size)) {
        jr_elf_symbols(&elf, &sink);
        jr_object_read_tables(&world->tables, &elf, 1);
    } else if (jr_is_jitdump(data, size)) {
        JrJitdump dump = {.allocator = &fuzz_heap};
        jr_jitdump_feed(&dump, &sink, data, size);
        jr_jitdump_free(&dump);
    } else {
        JrFrames frames = {world->tables.machine, .bases = {data, 0x4000, 0x1000}, .size = size};
        jr_unwind_add(&world->unwind, &world->unwind.described, &frames);
        jr_unwind_add(&world->unwind, &world->unwind.announced, &frames);
        jr_unwind_withdraw(&world->unwind.announced, &frames);
        assert(world->unwind.announced.chunks.count == 0);
    }
    use_everything(world);
    world_delete(world);
    return 0;
}
