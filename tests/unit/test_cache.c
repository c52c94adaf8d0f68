/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of the translation cache, and the blanks in a translation. */
#include "tests/unit/heap.h"

#include "jitreg/cache/store.h"
#include "jitreg/cache/translation.h"

enum {
    IDENTITY = 77,
    CAPACITY = 1 << 20
};

typedef struct {
    uint8_t old[CAPACITY], new[CAPACITY];
    size_t old_size, new_size;
    size_t room; /* on the disk */
    Heap heap;
} Disk;

static Disk disk;

static bool read_old(void *context, void *to, size_t size, uint64_t offset)
{
    (void)context;
    assert_true(offset + size <= disk.old_size);
    memcpy(to, disk.old + offset, size);
    return true;
}

static bool append(void *context, const void *from, size_t size)
{
    (void)context;
    if (disk.new_size + size > disk.room)
        return false;
    memcpy(disk.new + disk.new_size, from, size);
    disk.new_size += size;
    return true;
}

static JrStore *begin(uint64_t identity, uint64_t limit)
{
    disk.new_size = 0;
    return jr_store_open(&disk.heap.allocator, (JrStoreFiles){read_old, append, NULL}, identity,
                         disk.old_size, limit);
}

static JrStoreEnd end(JrStore *store)
{
    JrStoreEnd result = jr_store_finish(store);
    jr_store_close(store);
    assert_int_equal(disk.heap.bytes, 0);
    if (result == JR_STORE_COMPLETE)
        memcpy(disk.old, disk.new, disk.old_size = disk.new_size);
    return result;
}

/* An entry is so many bytes, each of them `version`. */
static size_t size_for(uint64_t key)
{
    return 1 + key % 300;
}

static bool is_version(void *version, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        assert_int_equal(bytes[i], bytes[0]);
    return bytes[0] == *(uint8_t *)version;
}

/* Whether it was there. */
static bool use(JrStore *store, uint64_t number, uint8_t version)
{
    uint8_t bytes[300];
    uint64_t key = jr_mix(number + 1);
    if (jr_store_find(store, key, is_version, &version))
        return true;
    memset(bytes, version, sizeof bytes);
    jr_store_add(store, key, bytes, size_for(key));
    return false;
}

static unsigned use_all(JrStore *store, unsigned first, unsigned count, uint8_t version)
{
    unsigned found = 0;
    for (unsigned i = first; i < first + count; i++)
        found += use(store, i, version);
    return found;
}

static unsigned run(unsigned first, unsigned count, uint8_t version, JrStoreEnd expected)
{
    JrStore *store = begin(IDENTITY, CAPACITY);
    unsigned found = use_all(store, first, count, version);
    assert_false(jr_store_is_damaged(store));
    assert_int_equal(end(store), expected);
    return found;
}

static int empty_disk(void **state)
{
    (void)state;
    disk.old_size = 0;
    disk.room = CAPACITY;
    heap_init(&disk.heap, 0);
    return 0;
}

static void runs_add_up_and_stale_entries_go(void **state)
{
    (void)state;
    assert_int_equal(run(0, 1000, 1, JR_STORE_COMPLETE), 0);
    assert_int_equal(run(500, 1500, 1, JR_STORE_COMPLETE), 500);
    assert_int_equal(run(0, 2005, 1, JR_STORE_UNCHANGED), 2000);
    size_t size = disk.old_size;
    assert_int_equal(run(0, 2000, 2, JR_STORE_COMPLETE), 0);
    assert_int_equal(disk.old_size, size);
    assert_int_equal(run(0, 2000, 2, JR_STORE_UNCHANGED), 2000);
}

static void one_key_keeps_four_variants(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 2; round++) {
        JrStore *store = begin(IDENTITY, CAPACITY);
        for (uint8_t version = 0; version < 6; version++)
            assert_int_equal(use(store, 9, version), round == 1 && version < JR_STORE_VARIANTS);
        end(store);
    }
}

static void assert_damaged(uint64_t identity)
{
    JrStore *store = begin(identity, CAPACITY);
    assert_true(use_all(store, 0, 5, 1) < 5);
    assert_true(jr_store_is_damaged(store));
    jr_store_close(store);
}

static void every_flipped_bit_and_every_cut_is_noticed(void **state)
{
    (void)state;
    run(0, 5, 1, JR_STORE_COMPLETE);
    assert_damaged(IDENTITY + 1);
    for (size_t bit = 0; bit < 8 * disk.old_size; bit++) {
        disk.old[bit / 8] ^= 1 << bit % 8;
        assert_damaged(IDENTITY);
        disk.old[bit / 8] ^= 1 << bit % 8;
    }
    while (--disk.old_size > 0)
        assert_damaged(IDENTITY);
}

static void a_full_file_prefers_what_the_last_run_used(void **state)
{
    (void)state;
    run(0, 1000, 1, JR_STORE_COMPLETE);
    JrStore *store = begin(IDENTITY, 60000);
    use_all(store, 900, 300, 1);
    assert_int_equal(end(store), JR_STORE_COMPLETE);
    assert_in_range(disk.old_size, 59900, 60000);
    assert_int_equal(run(900, 300, 1, JR_STORE_UNCHANGED), 300);
}

static void a_full_disk_or_heap_fails_the_new_file(void **state)
{
    (void)state;
    run(0, 100, 1, JR_STORE_COMPLETE);
    disk.room = 1000;
    assert_int_equal(run(0, 200, 1, JR_STORE_FAILED), 100);
    disk.room = CAPACITY;
    for (size_t failure = 1; !disk.heap.fail_in; failure++) {
        heap_init(&disk.heap, failure);
        JrStore *store = begin(IDENTITY, CAPACITY);
        if (store) {
            assert_int_equal(use_all(store, 0, 200, 1), 100);
            JrStoreEnd result = end(store);
            assert_int_equal(result, disk.heap.fail_in ? JR_STORE_COMPLETE : JR_STORE_FAILED);
        }
        assert_int_equal(disk.heap.bytes, 0);
    }
}

static void blanks_take_the_answers_of_a_later_run(void **state)
{
    (void)state;
    static JrTranslation kept;
    static JrTranslation later;
    uint8_t code[24] = {0};
    uint8_t encoded[1000];
    kept = (JrTranslation){.extents = {{0x1000, code, 3}},
                           .extent_count = 1,
                           .decoded_count = 1,
                           .code = code,
                           .code_size = sizeof code,
                           .question_count = 2,
                           .questions = {{1, {2, 3}, 4, false}, {5, {6, 7}, 8, true}}};
    assert_false(jr_translation_find_blanks(&kept, IDENTITY));
    jr_store64(code + 3, jr_translation_placeholder(IDENTITY, 1));
    jr_store64(code + 16, jr_translation_placeholder(IDENTITY, 1));
    assert_true(jr_translation_find_blanks(&kept, IDENTITY));

    size_t size = jr_translation_encode(&kept, encoded, sizeof encoded);
    assert_false(jr_translation_decode(&later, encoded, size - 1));
    assert_true(jr_translation_decode(&later, encoded, size));
    assert_int_equal(later.questions[0].answer, 4);
    later.questions[1].answer = 9;
    jr_translation_fill_in(&later, code);
    assert_memory_equal(code, ((uint8_t[24]){[3] = 9, [16] = 9}), sizeof code);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(runs_add_up_and_stale_entries_go, empty_disk),
        cmocka_unit_test_setup(one_key_keeps_four_variants, empty_disk),
        cmocka_unit_test_setup(every_flipped_bit_and_every_cut_is_noticed, empty_disk),
        cmocka_unit_test_setup(a_full_file_prefers_what_the_last_run_used, empty_disk),
        cmocka_unit_test_setup(a_full_disk_or_heap_fails_the_new_file, empty_disk),
        cmocka_unit_test(blanks_take_the_answers_of_a_later_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
