/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Inlined calls against a model with one text for each address, and what they cost. */
#include "jitreg/debuginfo/inline_tree.h"
#include "tests/unit/heap.h"
#include "tests/unit/tables_fixture.h"

enum {
    SIZE = 200,
    STACKS = 300
};

/* One letter for each call, outer first. */
typedef struct {
    char letters[JR_INLINE_DEPTH_MAX + 1];
} Chain;

static void expect_chain(const World *world, uint32_t epoch, uint64_t address, const Chain *model)
{
    JrChain chain = world_chain(world, epoch, address);
    for (size_t left = strlen(model->letters); left-- > 0;) {
        assert_int_not_equal(chain, 0);
        JrInlinedCall call = jr_inlines_call(&world->inlines, chain);
        assert_int_equal(call.name[0], model->letters[left]);
        chain = call.outer;
    }
    assert_int_equal(chain, 0);
}

static void add_range(World *world, uint64_t base, Chain *cells, uint64_t *seed)
{
    uint64_t start = random_below(seed, SIZE);
    uint64_t end = start + random_below(seed, random_below(seed, 4) ? 8 : SIZE);
    char letter = (char)('a' + random_below(seed, 3));
    bool nests = start < end && end <= SIZE;
    for (uint64_t i = start; nests && i < end; i++)
        nests = strcmp(cells[i].letters, cells[start].letters) == 0;
    const char *cause = jr_inlines_register(&world->inlines, base + start, base + end,
                                            &(JrCallSite){&letter, .name_size = 1});
    assert_int_equal(cause == NULL, nests);
    for (uint64_t i = start; nests && i < end; i++)
        cells[i].letters[strlen(cells[i].letters)] = letter;
}

static void stacks_keep_the_chains_of_their_code(void **state)
{
    (void)state;
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    static Chain cells[SIZE];
    static struct {
        uint32_t epoch;
        uint64_t address;
        Chain chain;
    } stacks[STACKS];
    uint64_t seed = 1;
    uint64_t base = 0x1000;
    world_name(world, "f", base, base + SIZE);
    for (size_t i = 0; i < STACKS; i++) {
        for (uint64_t left = random_below(&seed, 3) * 20; left > 0; left--)
            add_range(world, base, cells, &seed);
        for (uint64_t at = 0; at < SIZE; at++)
            expect_chain(world, world->epoch, base + at, &cells[at]);
        uint64_t at = random_below(&seed, SIZE);
        jr_history_watch(&world->registry.history, base + at, NULL);
        stacks[i].epoch = world->epoch;
        stacks[i].address = base + at;
        stacks[i].chain = cells[at];

        const JrSlot *piece = jr_registry_piece(&world->registry, base);
        if (i % 3 == 0 && jr_lines_key(&world->lines, piece->item)) {
            jr_tables_prepare_move(&world->tables, piece->item);
            assert_int_equal(jr_registry_move(&world->registry, base, base ^ 0x3000), 0);
            base ^= 0x3000;
            continue;
        }
        if (i % 3 == 1) {
            assert_null(jr_inlines_renew(&world->inlines, piece));
        } else {
            jr_registry_remove(&world->registry, base);
            world_name(world, "f", base, base + SIZE);
        }
        memset(cells, 0, sizeof cells);
    }
    for (size_t i = 0; i < STACKS; i++)
        expect_chain(world, stacks[i].epoch, stacks[i].address, &stacks[i].chain);
    world_delete(world);
    assert_int_equal(heap.bytes, 0);
}

/* As HotSpot gives them: many small ranges, each with its whole chain. */
static void a_range_takes_a_few_bytes_until_its_entry_goes(void **state)
{
    (void)state;
    const uint64_t methods = 100;
    const uint64_t ranges = 200;
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    for (uint64_t method = 0; method < methods; method++)
        world_name(world, "f", method << 16, (method + 1) << 16);
    size_t before = heap.bytes;
    for (uint64_t i = 0; i < methods * ranges; i++) {
        uint64_t start = (i / ranges << 16) + i % ranges * 16;
        for (uint64_t depth = 0; depth <= i % 4; depth++)
            assert_null(
                jr_inlines_register(&world->inlines, start, start + 16,
                                    &(JrCallSite){&"abcdefghijk"[i % 7 + depth], .name_size = 1}));
    }
    assert_in_range(heap.bytes - before, 1, 12 * methods * ranges);
    jr_registry_retire(&world->registry, 0, UINT64_MAX);
    assert_int_equal(world->lines.inlined.chunks.count, 0);
    world_delete(world);
}

/* Reads a unit of DWARF 4 with `count` calls of "f", which all have the list of ranges. */
static const char *read_calls(World *world, size_t count, bool nest, size_t range_count)
{
    const uint8_t abbrev[] = {1, 0x11, 1, 0, 0, 2, 0x1d, nest, 0x03, 0x08, 0x55, 0x0b, 0, 0, 0};
    const uint8_t head[] = {4, 0, 0, 0, 0, 0, 8, 1};
    const uint8_t call[] = {2, 'f', 0, 0};
    size_t size = 4 + sizeof head + count * sizeof call;
    uint8_t *info = malloc(size);
    jr_store32(info, (uint32_t)size - 4);
    memcpy(info + 4, head, sizeof head);
    for (size_t i = 0; i < count; i++)
        memcpy(info + 4 + sizeof head + i * sizeof call, call, sizeof call);
    uint64_t *ranges = calloc(range_count + 1, 16);
    for (size_t i = 0; i < 2 * range_count; i++)
        ranges[i] = 0x1000 + i;
    JrDwarf dwarf = {.info = jr_cursor(info, size),
                     .abbrev = jr_cursor(abbrev, sizeof abbrev),
                     .ranges = jr_cursor(ranges, 16 * (range_count + 1))};
    const char *cause = jr_inline_tree_read(&world->inlines, &dwarf, 1).cause;
    free(ranges);
    free(info);
    return cause;
}

static void dwarf_past_the_limits(void **state)
{
    (void)state;
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    world_name(world, "all", 0x1000, 0x10000);
    Chain chain = {""};
    assert_non_null(strstr(read_calls(world, 5000, false, 5000), "64 steps for each byte"));
    expect_chain(world, 1, 0x1000, &chain);

    assert_non_null(strstr(read_calls(world, 20000, true, 1), JR_CAUSE_TOO_DEEP));
    memset(chain.letters, 'f', JR_INLINE_DEPTH_MAX);
    expect_chain(world, 1, 0x1000, &chain);
    world_delete(world);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    const char *cause = "";
    for (size_t failing = 1; cause; failing++) {
        Heap heap;
        heap_init(&heap, 0);
        World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
        world_name(world, "all", 0x1000, 0x10000);
        heap.fail_in = failing;
        cause = read_calls(world, 40, true, 3);
        assert_int_equal(cause != NULL, heap.fail_in == 0);
        world_delete(world);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_keep_the_chains_of_their_code),
        cmocka_unit_test(a_range_takes_a_few_bytes_until_its_entry_goes),
        cmocka_unit_test(dwarf_past_the_limits),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
