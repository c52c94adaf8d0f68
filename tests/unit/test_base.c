/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The small modules that everything else stands on. */
#include "tests/unit/heap.h"

#include "jitreg/base/cursor.h"
#include "jitreg/base/glob.h"
#include "jitreg/base/map.h"
#include "jitreg/base/quantity.h"
#include "jitreg/base/strings.h"
#include "jitreg/base/text.h"
#include "jitreg/base/varint.h"

static void map_equals_an_array(void **state)
{
    (void)state;
    Heap heap;
    heap_init(&heap, 0);
    JrMap map = {0};
    uint64_t model[300] = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 50000; step++) {
        uint64_t key = random_below(&seed, JR_COUNT(model));
        assert_int_equal(jr_map_get(&map, key << 12), model[key]);
        if (random_below(&seed, 2)) {
            assert_int_equal(jr_map_remove(&map, key << 12), model[key]);
            model[key] = 0;
        } else {
            model[key] = seed | 1;
            assert_true(jr_map_put(&map, &heap.allocator, key << 12, model[key]));
        }
    }
    jr_map_free(&map, &heap.allocator);
    assert_int_equal(heap.bytes, 0);
}

static void strings_survive_each_failed_allocation(void **state)
{
    (void)state;
    Heap heap = {0};
    for (size_t failing = 1; !heap.fail_in; failing++) {
        heap_init(&heap, failing);
        JrStrings strings = {0};
        for (uint32_t i = 1; i <= 40; i++) {
            char text[16];
            size_t size = (size_t)snprintf(text, sizeof text, "name %u", i);
            size_t fail_in = heap.fail_in;
            uint32_t id = jr_strings_add(&strings, &heap.allocator, text, size);
            assert_int_equal(id, fail_in && !heap.fail_in ? 0 : i);
            assert_int_equal(jr_strings_find(&strings, text, size), id);
            assert_int_equal(jr_strings_add(&strings, &heap.allocator, text, size), i);
            assert_string_equal(jr_strings_text(&strings, i), text);
        }
        jr_strings_free(&strings, &heap.allocator);
        assert_int_equal(heap.bytes, 0);
    }
}

static void varints_round_trip_and_refuse_the_rest(void **state)
{
    (void)state;
    for (int bits = 0; bits < 64; bits++) {
        uint8_t bytes[JR_VARINT_MAX];
        uint64_t value = UINT64_MAX >> bits;
        size_t size = (size_t)(jr_put_varint(bytes, value) - bytes);
        assert_int_equal(size, jr_varint_size(value));
        JrCursor whole = jr_cursor(bytes, size);
        JrCursor cut = jr_cursor(bytes, size - 1);
        assert_int_equal(jr_read_varint(&whole), value);
        assert_int_equal(jr_read_varint(&cut), 0);
        assert_true(!whole.failed && cut.failed && cut.offset == 0);
    }
    JrCursor too_big = jr_cursor("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", 10);
    jr_read_varint(&too_big);
    assert_true(too_big.failed);
    JrCursor negative = jr_cursor("\x80\x7f\x3f", 3);
    assert_int_equal(jr_read_signed_varint(&negative), -128);
    assert_int_equal(jr_read_signed_varint(&negative), 63);
}

static void cursor_failure_is_sticky(void **state)
{
    (void)state;
    JrCursor cursor = jr_cursor("\x01\x02\x61\x00\x62", 5);
    assert_int_equal(jr_read_u16(&cursor), 0x201);
    assert_string_equal(jr_read_string(&cursor, NULL), "a");
    assert_null(jr_read_string(&cursor, NULL));
    assert_int_equal(jr_read_u8(&cursor), 0);
    assert_true(cursor.failed && cursor.offset == 4 && jr_cursor_left(&cursor) == 0);
}

static void text_is_escaped_and_cut_between_characters(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"é€😀 a\\b", "é€😀 a\\b"},
        {"\x1b[1m\t\x7f", "\\x1b[1m\\x09\\x7f"},
        {"\xc2\x9b", "\\xc2\\x9b"},
        {"\xc0\xaf\xed\xa0\x80\xe2\x82", "\\xc0\\xaf\\xed\\xa0\\x80\\xe2\\x82"},
    };
    for (size_t i = 0; i < JR_COUNT(cases); i++) {
        char escaped[100];
        jr_text_escape(escaped, cases[i][0], strlen(cases[i][0]));
        assert_string_equal(escaped, cases[i][1]);
    }
    static const size_t kept[] = {0, 1, 1, 1, 1, 5, 6, 6};
    for (size_t limit = 0; limit < JR_COUNT(kept); limit++)
        assert_int_equal(jr_text_cut("a😀b", 6, limit), kept[limit]);
}

static void globs(void **state)
{
    (void)state;
    assert_true(jr_glob_match("*", "") && jr_glob_match("a*b*c", "aXbbYc"));
    assert_true(jr_glob_match("[jit]", "[jit]") && jr_glob_match("caf?", "café"));
    assert_true(jr_glob_match("JS:\\*fib", "JS:*fib"));
    assert_false(jr_glob_match("JS:\\*fib", "JS:~fib"));
    assert_false(jr_glob_match("a*b", "abc") || jr_glob_match("?", "") ||
                 jr_glob_match("f", "f()"));
    assert_true(jr_glob_match_function("ns::f", "ns::f(int) const"));
    assert_false(jr_glob_match_function("ns::f", "ns::f2(int)"));
}

static void quantities(void **state)
{
    (void)state;
    uint64_t value = 0;
    bool has_unit = false;
    assert_true(jr_parse_size("1.5k", &value) && value == 1536);
    assert_true(jr_parse_size("4GiB", &value) && value == UINT64_C(4) << 30);
    assert_true(jr_parse_duration("2.5ms", &value, &has_unit) && value == 2500000 && has_unit);
    assert_true(jr_parse_duration("70", &value, &has_unit) && value == 70 && !has_unit);
    static const char *const mebibyte[] = {"1mb",  "1 MB",   "1.0 MiB",
                                           "1mib", "1,024k", "1,048,576 bytes"};
    for (size_t i = 0; i < JR_COUNT(mebibyte); i++)
        assert_true(jr_parse_size(mebibyte[i], &value) && value == 1 << 20);
    static const char *const ten_ms[] = {"10 ms", "10MS", "0.01 s", "10,000 \u00B5s",
                                         "10000\u03BCs"};
    for (size_t i = 0; i < JR_COUNT(ten_ms); i++)
        assert_true(jr_parse_duration(ten_ms[i], &value, &has_unit) && value == 10000000 &&
                    has_unit);
    assert_true(jr_parse_duration("4,592 instr", &value, &has_unit) && value == 4592 && !has_unit);
    static const char *const bad[] = {
        "",      ".",      "-1",     "1.5",  "1 ",        "1 0",     "1x",
        "1,5ms", "0,500s", "1,0000", ",100", "1.5 instr", "1kbytes", "18446744073709551616"};
    for (size_t i = 0; i < JR_COUNT(bad); i++)
        assert_false(jr_parse_size(bad[i], &value) || jr_parse_duration(bad[i], &value, &has_unit));
    assert_false(jr_parse_size("99999999T", &value));
    assert_false(jr_parse_duration("99999999999s", &value, &has_unit));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map_equals_an_array),
        cmocka_unit_test(strings_survive_each_failed_allocation),
        cmocka_unit_test(varints_round_trip_and_refuse_the_rest),
        cmocka_unit_test(cursor_failure_is_sticky),
        cmocka_unit_test(text_is_escaped_and_cut_between_characters),
        cmocka_unit_test(globs),
        cmocka_unit_test(quantities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
