/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The registry's promises and limits, one case each, and the faults that sorted tables invite. */
#include "tests/unit/registry_fixture.h"

static JrRegistryStatus try_add(Fixture *f, const char *name, uint64_t start, uint64_t end)
{
    JrRegistration new = {.name = name, .name_size = strlen(name), .start = start, .end = end};
    return jr_registry_add(&f->registry, &new);
}

#define ADD(name, start, end) assert_int_equal(try_add(f, name, start, end), JR_REGISTRY_OK)
#define REMOVE(start) assert_int_equal(jr_registry_remove(&f->registry, start), JR_REGISTRY_OK)
#define NAMED(address, name) assert_string_equal(fixture_name(f, 0, address, &(uint64_t){0}), name)

static void insertion_keeps_its_neighbours(void **state)
{
    Fixture *f = *state;
    ADD("c", 30, 40);
    ADD("a", 10, 20);
    ADD("b", 20, 30);
    for (uint64_t at = 10; at < 40; at++)
        NAMED(at, at < 20 ? "a" : at < 30 ? "b" : "c");
    NAMED(9, "");
    NAMED(40, "");
}

static void removing_twice_is_refused(void **state)
{
    Fixture *f = *state;
    ADD("a", 10, 20);
    ADD("b", 20, 30);
    REMOVE(10);
    assert_int_equal(jr_registry_remove(&f->registry, 10), JR_REGISTRY_UNKNOWN_START);
    assert_int_equal(jr_registry_remove(&f->registry, 21), JR_REGISTRY_UNKNOWN_START);
    assert_int_equal(f->registry.entry_count, 1);
    NAMED(20, "b");
}

static void one_start_unregisters_newest_first(void **state)
{
    Fixture *f = *state;
    ADD("old", 10, 40);
    ADD("new", 10, 30);
    ADD("cover", 5, 20);
    REMOVE(10);
    NAMED(25, "");
    NAMED(35, "old");
    REMOVE(10);
    NAMED(35, "");
    NAMED(10, "cover");
}

/* Each entry is left with a piece at either end, and every third with one more in between. */
static void nested_entries_go_from_the_outside_in(void **state)
{
    Fixture *f = *state;
    const uint64_t depth = 3000;
    for (uint64_t i = 0; i < depth; i++)
        ADD("nested", 4 * i, 8 * depth - 4 * i);
    for (uint64_t i = 0; i < depth; i += 3)
        ADD("speck", 4 * i + 1, 4 * i + 2);
    for (uint64_t i = 0; i < depth; i++) {
        NAMED(8 * depth - 4 * i - 1, "nested");
        REMOVE(4 * i);
        NAMED(4 * i, "");
        NAMED(4 * i + 1, i % 3 ? "" : "speck");
        NAMED(4 * i + 2, "");
        NAMED(8 * depth - 4 * i - 1, "");
    }
    assert_int_equal(f->registry.live.count, depth / 3);
}

static void bad_input_is_refused(void **state)
{
    Fixture *f = *state;
    assert_int_equal(try_add(f, "", 1, 2), JR_REGISTRY_EMPTY_NAME);
    assert_int_equal(try_add(f, "a", 2, 2), JR_REGISTRY_BAD_RANGE);
    assert_int_equal(try_add(f, "a", 0x1000, 0x10), JR_REGISTRY_BAD_RANGE);
    ADD("all", 0, UINT64_MAX);
    assert_int_equal(jr_registry_move(&f->registry, 0, 1), JR_REGISTRY_BAD_RANGE);
    NAMED(UINT64_MAX - 1, "all");
    NAMED(UINT64_MAX, "");
}

static void the_limit_refuses_only_new_entries(void **state)
{
    Fixture *f = *state;
    f->registry.limit = 2;
    ADD("a", 10, 20);
    ADD("b", 20, 30);
    assert_int_equal(try_add(f, "c", 30, 40), JR_REGISTRY_FULL);
    assert_int_equal(f->registry.entry_count, 2);
    ADD("b", 20, 30);
    REMOVE(10);
    ADD("c", 30, 40);
}

static void names_are_cut_and_escaped(void **state)
{
    Fixture *f = *state;
    char name[JR_NAME_MAX + 2] = {0};
    memset(name, 'x', JR_NAME_MAX - 1);
    strcat(name, "\xC3\xA9");
    ADD(name, 10, 20);
    name[JR_NAME_MAX - 1] = '\0';
    NAMED(10, name);
    ADD("a\n\xFF", 20, 30);
    NAMED(20, "a\\x0a\\xff");
    name[JR_POOL_LARGEST] = '\0';
    for (uint64_t start = 30; start < 60; start += 10)
        ADD(name, start, start + 10);
    REMOVE(40);
    REMOVE(10);
    NAMED(30, name);
    NAMED(50, name);
}

static void attachments_last_as_long_as_their_entry(void **state)
{
    Fixture *f = *state;
    JrRegistry *registry = &f->registry;
    uint32_t stack = 0;
    ADD("kept", 10, 20);
    ADD("dropped", 20, 30);
    assert_true(
        jr_registry_attach(registry, jr_registry_find(registry, 10), JR_ATTACHMENT_LINES, f));
    assert_true(
        jr_registry_attach(registry, jr_registry_find(registry, 20), JR_ATTACHMENT_LINES, f));
    assert_int_equal(jr_registry_move(registry, 10, 50), JR_REGISTRY_OK);
    assert_non_null(jr_history_watch(&registry->history, 53, &stack));
    ADD("cover", 0, 100);
    assert_int_equal(f->released_attachments, 1);

    uint64_t offset = 0;
    const JitEntry *entry = jr_registry_resolve(registry, stack, 53, &offset);
    assert_int_equal(offset, 3);
    assert_ptr_equal(jr_registry_attachment(registry, entry, JR_ATTACHMENT_LINES), f);
    assert_null(jr_registry_attachment(registry, entry, JR_ATTACHMENT_UNWIND));
}

static void replacement_takes_no_memory_and_no_epochs(void **state)
{
    Fixture *f = *state;
    size_t early = 0;
    for (unsigned i = 0; i < 100000; i++) {
        char name[32];
        snprintf(name, sizeof name, "f%08u", i);
        ADD(name, i % 100 * 16, i % 100 * 16 + 16);
        early = i == 1000 ? f->heap.bytes : early;
    }
    assert_int_equal(f->heap.bytes, early);
    assert_int_equal(f->epoch, 1);
}

/* A stride of 1 ascends, one of count - 1 descends, and any other prime to the count scatters. */
static void entries_cost_100_bytes_in_any_order(void **state)
{
    const uint64_t count = 40009;
    const uint64_t strides[] = {1, count - 1, 24733};
    (void)state;
    for (size_t s = 0; s < JR_COUNT(strides); s++) {
        Fixture *f = fixture_new();
        char name[sizeof "f00000000"];
        for (uint64_t i = 0; i < count; i++) {
            uint64_t at = i * strides[s] % count;
            snprintf(name, sizeof name, "f%08u", (unsigned)at);
            ADD(name, at * 16, at * 16 + 16);
        }
        assert_in_range(f->heap.bytes / count - sizeof name, sizeof(JitEntry), 100);
        for (uint64_t i = 0; i < count; i++) {
            uint64_t at = i * strides[(s + 1) % JR_COUNT(strides)] % count;
            snprintf(name, sizeof name, "f%08u", (unsigned)at);
            NAMED(at * 16, name);
            REMOVE(at * 16);
            assert_true(f->registry.live.row_count <= 8 * (count - i) / JR_TABLE_BLOCK_SLOTS + 2);
        }
        assert_int_equal(f->registry.live.row_count + f->registry.entry_count, 0);
        fixture_delete(f);
    }
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    bool failed = true;
    for (size_t nth = 1; failed; nth++) {
        Fixture *f = fixture_new();
        uint32_t stack = 0;
        f->heap.fail_in = nth;
        bool has_a = try_add(f, "a", 10, 30) == JR_REGISTRY_OK;
        bool watched = jr_history_watch(&f->registry.history, 12, &stack) != NULL;
        bool has_b = try_add(f, "b", 10, 20) == JR_REGISTRY_OK;
        failed = f->heap.fail_in == 0;
        assert_int_equal(has_a + watched + has_b, failed ? 2 : 3);
        NAMED(12, has_b ? "b" : "a");
        NAMED(25, has_a ? "a" : "");
        if (watched)
            assert_string_equal(fixture_name(f, stack, 12, &(uint64_t){0}), has_a ? "a" : "");
        fixture_delete(f);
    }
}

static int set_up(void **state)
{
    *state = fixture_new();
    return 0;
}

static int tear_down(void **state)
{
    fixture_delete(*state);
    return 0;
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(insertion_keeps_its_neighbours),
        CASE(removing_twice_is_refused),
        CASE(one_start_unregisters_newest_first),
        CASE(nested_entries_go_from_the_outside_in),
        CASE(bad_input_is_refused),
        CASE(the_limit_refuses_only_new_entries),
        CASE(names_are_cut_and_escaped),
        CASE(attachments_last_as_long_as_their_entry),
        CASE(replacement_takes_no_memory_and_no_epochs),
        cmocka_unit_test(entries_cost_100_bytes_in_any_order),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
