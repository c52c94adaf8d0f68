/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Step functions and lines against models with one cell for each address, and applying rules. */
#include "jitreg/debuginfo/line_program.h"
#include "tests/unit/heap.h"
#include "tests/unit/tables_fixture.h"

enum {
    SPACE = 3000,
    STACKS = 400
};

static void expect_cells(const JrSteps *steps, const uint64_t *cells)
{
    uint64_t end = UINT64_MAX;
    for (size_t i = SPACE; i-- > 0;) {
        end = cells[i] == cells[i + 1] ? end : i + 1;
        JrPlateau run = jr_steps_get(steps, i);
        assert_int_equal(run.value, cells[i]);
        assert_int_equal(run.end, end);
    }
}

/* Some allocations fail, and must then change nothing. */
static void steps_match_the_model(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 4; round++) {
        uint64_t seed = round;
        uint64_t cells[SPACE + 1] = {0};
        Heap heap;
        heap_init(&heap, 0);
        JrPool pool = {.allocator = &heap.allocator};
        JrSteps steps = {.pool = &pool};
        for (int i = 0; i < 12000; i++) {
            uint64_t start = random_below(&seed, SPACE);
            uint64_t end = start + random_below(&seed, random_below(&seed, 200) ? 4 : 400);
            end = end < SPACE ? end : SPACE;
            uint64_t value = random_below(&seed, 6) << (round % 2 ? random_below(&seed, 60) : 0);
            size_t fail_in = heap.fail_in = random_below(&seed, 30);
            if (jr_steps_set(&steps, start, end, value)) {
                while (start < end)
                    cells[start++] = value;
            } else {
                assert_true(fail_in && !heap.fail_in);
            }
            if (i % 1500 == 0)
                expect_cells(&steps, cells);
        }
        expect_cells(&steps, cells);
        heap.fail_in = 0;
        assert_true(jr_steps_set(&steps, 0, UINT64_MAX, 0));
        assert_int_equal(steps.chunks.count, 0);
        jr_steps_free(&steps);
        jr_pool_free(&pool);
        assert_int_equal(heap.bytes, 0);
    }
}

/* A DWARF line table can hold a row in one byte. */
static void a_step_takes_under_three_bytes(void **state)
{
    (void)state;
    const uint64_t count = 200000;
    Heap heap;
    heap_init(&heap, 0);
    JrPool pool = {.allocator = &heap.allocator};
    JrSteps steps = {.pool = &pool};
    for (uint64_t i = 0; i < count; i++)
        assert_true(jr_steps_set(&steps, 9 * i, 9 * i + 9, 1000 + i));
    assert_true(heap.bytes < 3 * count);
    jr_steps_free(&steps);
    jr_pool_free(&pool);
}

/* Lines are set over each other, and entries replaced and moved, while stacks are captured. */
static void stacks_keep_their_lines(void **state)
{
    (void)state;
    struct {
        uint64_t address;
        uint32_t epoch, line;
    } stacks[STACKS];
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    uint64_t seed = 1;
    uint32_t line = 0;
    const uint64_t size = 5000;
    for (size_t i = 0; i < STACKS; i++) {
        uint64_t base = random_below(&seed, 2) * size;
        uint64_t at = base + random_below(&seed, size - 900);
        if (!jr_registry_piece(&world->registry, base) || random_below(&seed, 20) == 0) {
            world_name(world, random_below(&seed, 2) ? "a" : "b", base, base + size);
            assert_null(jr_lines_register(&world->lines, base, base + size, "f", 1, ++line));
        }
        assert_null(jr_lines_register(&world->lines, at, at + 900, "f", 1, ++line));
        stacks[i].address = at + random_below(&seed, 900);
        stacks[i].epoch = world->epoch;
        stacks[i].line = line;
        jr_history_watch(&world->registry.history, stacks[i].address, NULL);
        if (random_below(&seed, 20) == 0) {
            jr_tables_prepare_move(&world->tables, jr_registry_find(&world->registry, base));
            jr_registry_move(&world->registry, base, size - base);
            assert_int_equal(world_position(world, world->epoch, at + size - 2 * base).line, line);
        }
    }
    for (size_t i = 0; i < STACKS; i++)
        assert_int_equal(world_position(world, stacks[i].epoch, stacks[i].address).line,
                         stacks[i].line);
    world_delete(world);
    assert_int_equal(heap.bytes, 0);
}

static void churn_takes_no_memory(void **state)
{
    (void)state;
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    size_t settled = 0;
    for (uint64_t i = 0; i < 50000; i++) {
        uint64_t at = i % 100 * 64;
        world_name(world, i / 100 % 2 ? "a" : "b", at, at + 64);
        assert_null(jr_lines_register(&world->lines, at, at + 9, "f", 1, i + 1));
        assert_true(jr_steps_set(&world->unwind.described, at, at + 9, i + 1));
        settled = i == 1000 ? heap.bytes : settled;
    }
    assert_int_equal(heap.bytes, settled);
    world_delete(world);
}

static void paths_split_at_their_last_slash(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a/b/c.js", "a/b", "c.js"}, {"c.js", "", "c.js"}, {"/c", "", "/c"}, {"a/", "", "a/"}};
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    world_name(world, "f", 0, 8);
    for (size_t i = 0; i < JR_COUNT(cases); i++) {
        assert_null(jr_lines_register(&world->lines, 0, 8, cases[i][0], strlen(cases[i][0]), 1));
        assert_string_equal(world_position(world, 1, 0).directory, cases[i][1]);
        assert_string_equal(world_position(world, 1, 0).file, cases[i][2]);
    }
    world_delete(world);
}

static void no_form_gives_a_value_that_is_cut_off(void **state)
{
    (void)state;
    const JrDwarf dwarf = {.line_str = jr_cursor("a", 2), .str = jr_cursor("b", 2)};
    for (uint64_t form = 0; form < 256; form++) {
        JrCursor nothing = jr_cursor("", 0);
        JrFormValue value = jr_form_read(&nothing, &(JrUnit){&dwarf, false, 5, 8}, form);
        assert_null(value.string.text);
        assert_int_equal(value.number, 0);
    }
}

/* The heap fails early, so a reader that believes the count ends too, with another cause. */
static void a_false_count_of_paths_is_refused_at_once(void **state)
{
    (void)state;
    static const char table[] = "\x1a\0\0\0\5\0\x08\0\x12\0\0\0" /* sizes, and version 5 */
                                "\1\1\1\xfb\x0e\1"               /* the program's parameters */
                                "\1\1\x1f"                       /* paths in .debug_line_str */
                                "\xff\xff\xff\xff\x0f"           /* 4,294,967,295 of them */
                                "\0\0\0\0";                      /* the only one */
    const JrDwarf dwarf = {.line = jr_cursor(table, sizeof table - 1),
                           .line_str = jr_cursor("a", 2)};
    Heap heap;
    heap_init(&heap, 0);
    World *world = world_new(&heap.allocator, JR_MACHINE_AMD64);
    heap.fail_in = 5;
    assert_string_equal(jr_line_tables_read(&world->lines, &dwarf, 1).cause,
                        "a line table's header is cut off or has an unknown form");
    world_delete(world);
}

static void rules_stay_on_the_stack_and_make_progress(void **state)
{
    (void)state;
    const uint64_t words[] = {0xf0, 0xaa};
    const JrStackMemory stack = {(const uint8_t *)words, 0x100, 0x110};
    JrUnwindRule rule = {.cfa = {JR_BASE_SP, .offset = 16},
                         .pc = {JR_BASE_CFA, true, -8, 0},
                         .sp = {.base = JR_BASE_CFA},
                         .fp = {JR_BASE_CFA, true, -16, 0}};
    JrUnwindRegisters frame = {.pc = 1, .sp = 0x100};
    assert_true(jr_rule_step(&rule, &stack, &frame));
    assert_true(frame.pc == 0xaa && frame.sp == 0x110 && frame.fp == 0xf0);
    assert_false(jr_rule_step(&rule, &stack, &frame));
    assert_false(jr_rule_step(&rule, &stack, &(JrUnwindRegisters){.sp = 0x101}));

    /* arm64's leaf, which must not become its own caller. */
    rule = (JrUnwindRule){
        {.base = JR_BASE_SP}, {.base = JR_BASE_LR}, {.base = JR_BASE_CFA}, {.base = JR_BASE_FP}};
    frame = (JrUnwindRegisters){.pc = 1, .sp = 0x100, .fp = 7, .lr = 0x50};
    assert_true(jr_rule_step(&rule, &stack, &frame));
    assert_true(frame.pc == 0x50 && frame.sp == 0x100 && frame.fp == 7);
    frame.pc--;
    assert_false(jr_rule_step(&rule, &stack, &frame));

    rule.pc.base = JR_BASE_UNDEFINED;
    assert_true(jr_rule_step(&rule, &stack, &frame));
    assert_int_equal(frame.pc, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_the_model),
        cmocka_unit_test(a_step_takes_under_three_bytes),
        cmocka_unit_test(stacks_keep_their_lines),
        cmocka_unit_test(churn_takes_no_memory),
        cmocka_unit_test(paths_split_at_their_last_slash),
        cmocka_unit_test(no_form_gives_a_value_that_is_cut_off),
        cmocka_unit_test(a_false_count_of_paths_is_refused_at_once),
        cmocka_unit_test(rules_stay_on_the_stack_and_make_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
