/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The map of cells against an array, and the rules that tell copies from other stores. */
#include "tests/unit/heap.h"

#include "jitreg/emitters/writes.h"

enum {
    PAGE = JR_CELLS_PAGE,
    PAGES = 12,
    SHARED = 8, /* the pages from here on are two views of two */
    SIZE = PAGES * PAGE,
    BASE = 0x7f000000,
    MOVER = 1000,
};

static Heap heap;
static JrWrites writes;
static uint8_t memory[SIZE];

static JrBacking backing(uint64_t start)
{
    uint64_t page = (start - BASE) / PAGE;
    return page >= SHARED && page < PAGES ? (JrBacking){JR_WRITER_FOREIGN, 1 + page % 2}
                                          : (JrBacking){JR_WRITER_NONE, 0};
}

static void start(size_t fail_in, size_t most_pages)
{
    heap_init(&heap, fail_in);
    memset(&writes, 0, sizeof writes);
    memset(memory, 0, sizeof memory);
    writes.cells.allocator = &heap.allocator;
    writes.cells.backing = backing;
    writes.cells.most_pages = most_pages;
}

static void finish(void)
{
    jr_cells_free(&writes.cells);
    assert_int_equal(heap.bytes, 0);
}

static size_t place(size_t at)
{
    return at >= (size_t)(SHARED + 2) * PAGE ? at - (size_t)2 * PAGE : at;
}

static void change_at_random(JrCell *model, uint64_t *seed)
{
    size_t at = random_below(seed, PAGES - 1) * PAGE + PAGE - 1 - random_below(seed, 40);
    size_t page = random_below(seed, SHARED - 1) * PAGE;
    size_t other = (page + (size_t)3 * PAGE) % ((size_t)SHARED * PAGE);
    uint64_t choice = random_below(seed, 20);
    JrCell cells[16];
    if (choice == 0) {
        jr_cells_forget(&writes.cells, BASE + page, (size_t)2 * PAGE);
        memset(model + page, 0, sizeof *model * 2 * PAGE);
    } else if (choice == 1) {
        jr_cells_remap(&writes.cells, BASE + page, BASE + other, PAGE);
        memcpy(model + other, model + page, PAGE * sizeof *model);
        memset(model + page, 0, PAGE * sizeof *model);
    } else if (choice == 2) {
        size_t size = random_below(seed, SIZE - at) % ((size_t)3 * PAGE);
        jr_cells_disown(&writes.cells, BASE + at, size);
        for (size_t i = 0; i < size; i++)
            model[place(at + i)] = jr_cell(JR_WRITER_FOREIGN, 0);
    } else if (choice == 3) {
        jr_cells_forget(&writes.cells, 0, UINT64_C(1) << 46);
        memset(model, 0, sizeof *model * SHARED * PAGE);
    } else {
        for (size_t i = 0; i < JR_COUNT(cells); i++)
            model[place(at + i)] = cells[i] = (JrCell)random_below(seed, UINT32_MAX);
        jr_cells_write(&writes.cells, BASE + at, JR_COUNT(cells), cells);
    }
}

/* Once there is no room, a cell may be foreign, but never another writer's. */
static void compare_with_array(size_t fail_in, size_t most_pages, int rounds)
{
    static JrCell model[SIZE];
    uint64_t seed = 1;
    start(fail_in, most_pages);
    for (size_t i = 0; i < SIZE; i++)
        model[i] = jr_cell(backing(BASE + i).writer, 0);
    while (rounds--) {
        change_at_random(model, &seed);
        for (size_t at = PAGE - 24; at < SIZE - PAGE; at += PAGE) {
            JrCell cells[32];
            jr_cells_read(&writes.cells, BASE + at, JR_COUNT(cells), cells);
            for (size_t i = 0; i < JR_COUNT(cells); i++)
                assert_true(cells[i] == model[place(at + i)] ||
                            (writes.cells.is_full && cells[i] == jr_cell(JR_WRITER_FOREIGN, 0)));
        }
    }
    assert_int_equal(writes.cells.is_full, fail_in || most_pages < PAGES);
    finish();
}

static void cells_equal_an_array(void **state)
{
    (void)state;
    compare_with_array(0, PAGES, 2000);
}

static void cells_without_room_are_foreign(void **state)
{
    (void)state;
    compare_with_array(0, 3, 200);
    for (size_t fail_in = 1; fail_in < 16; fail_in++)
        compare_with_array(fail_in, PAGES, 60);
}

static void store(size_t at, const char *text, uint32_t writer)
{
    jr_copy(memory + at, text, strlen(text));
    jr_writes_store(&writes, (JrWrite){BASE + at, strlen(text), memory + at, writer});
}

static void move(size_t to, size_t from, size_t size, const void *loaded)
{
    memmove(memory + to, loaded ? loaded : memory + from, size);
    jr_writes_move(&writes, &(JrWrite){BASE + to, size, memory + to, MOVER}, BASE + from, NULL);
}

/* A digit is that writer, M is the mover, and 1 is foreign. */
static void assert_writers(size_t at, const char *expected)
{
    uint32_t writers[JR_WRITTEN_MAX];
    char found[JR_WRITTEN_MAX + 1] = "";
    jr_writes_find(&writes, BASE + at, strlen(expected), memory + at, writers);
    for (size_t i = 0; expected[i]; i++)
        found[i] = (char)(writers[i] == MOVER ? 'M' : '0' + writers[i]);
    assert_string_equal(found, expected);
}

static void a_lone_field_is_the_movers_until_a_run_shows(void **state)
{
    (void)state;
    start(0, PAGES);
    store(0, "aaaabbbb", 2);
    move(100, 0, 4, NULL);
    assert_writers(100, "MMMM");
    store(103, "c", 3);
    move(104, 4, 4, NULL);
    assert_writers(100, "22232222");
    move(200, 0, 4, NULL);
    jr_writes_end_runs(&writes);
    move(204, 4, 4, NULL);
    assert_writers(200, "MMMMMMMM");
    finish();
}

static void a_lone_move_of_assembled_bytes_is_a_copy(void **state)
{
    (void)state;
    start(0, PAGES);
    store(0, "aaa", 2);
    store(3, "b", 3);
    move(100, 0, 4, NULL);
    assert_writers(100, "2223");
    move(200, 0, 16, NULL);
    assert_writers(200, "2223MMMM");
    finish();
}

static void a_short_memmove_keeps_its_overwritten_source(void **state)
{
    (void)state;
    start(0, PAGES);
    for (uint32_t i = 0; i < 6; i++)
        store(i, "a", 2 + i);
    move(1, 0, 4, "aaaa");
    move(3, 2, 4, "aaaa");
    assert_writers(1, "234567");
    finish();
}

static void an_amendment_takes_only_the_bytes_that_change(void **state)
{
    (void)state;
    start(0, PAGES);
    store(0, "aaaa", 2);
    memory[2] = 'b';
    jr_writes_amend(&writes, (JrWrite){BASE, 4, memory, 3});
    assert_writers(0, "2232");
    finish();
}

static void an_unseen_change_makes_the_instruction_foreign(void **state)
{
    (void)state;
    start(0, PAGES);
    store(0, "aaaa", 2);
    memory[2] = 'b';
    assert_writers(0, "1111");
    move(100, 0, 2, NULL);
    move(102, 2, 2, NULL);
    assert_writers(100, "1111");
    finish();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_equal_an_array),
        cmocka_unit_test(cells_without_room_are_foreign),
        cmocka_unit_test(a_lone_field_is_the_movers_until_a_run_shows),
        cmocka_unit_test(a_lone_move_of_assembled_bytes_is_a_copy),
        cmocka_unit_test(a_short_memmove_keeps_its_overwritten_source),
        cmocka_unit_test(an_amendment_takes_only_the_bytes_that_change),
        cmocka_unit_test(an_unseen_change_makes_the_instruction_foreign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
