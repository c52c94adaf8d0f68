/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names as they are shown where there is little room. */
#include "jitreg/cli/console/shorten.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "jitreg/base/bytes.h"
#include "jitreg/base/text.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/labels.h"

#define SCAVENGE                                                                                   \
    "heap::base::Result v8::internal::Scavenger::Visit<v8::internal::Slot<int> >(v8::Map, int)"
#define SCRIPT "JS:*parse /home/a b/node_modules/yaml/index.js:120:15"

static void names_lose_their_least_telling_part_first(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        size_t width;
        const char *expected;
    } cases[] = {
        {SCAVENGE, 200, SCAVENGE},
        {SCAVENGE, 60, "v8::internal::Scavenger::Visit<..>(v8::Map, int)"},
        {SCAVENGE, 40, "Scavenger::Visit<..>(v8::Map, int)"},
        {SCAVENGE, 30, "Scavenger::Visit<..>(..)"},
        {SCAVENGE, 20, "Scavenger::Visit"},
        {SCAVENGE, 12, "Scave..Visit"},
        {SCAVENGE, 3, "Sca"},
        {SCRIPT, 40, "JS:*parse yaml/index.js:120:15"},
        {SCRIPT, 25, "JS:*parse index.js:120:15"},
        {SCRIPT, 22, "JS:*parse index.js:120"},
        {SCRIPT, 20, "JS:*parse"},
        {"JS:~ node:internal/main/run_main:1:1", 16, "JS:~ run_main:1"},
        {"JS:^f file:///srv/app/a.mjs:1:1", 16, "JS:^f a.mjs:1:1"},
        {"py::fib:/usr/lib/python3/a.py", 16, "py::fib:a.py"},
        {"TRACE_12 /srv/app/a.lua:7", 16, "TRACE_12 a.lua:7"},
        {"/usr/lib/x86_64-linux-gnu/libc.so.6", 20, "libc.so.6"},
        {"java.util.HashMap.get(java.lang.Object) [tier 4]", 30, "HashMap.get(..) [tier 4]"},
        {"java.lang.String.<init>(byte[], int)", 20, "String.<init>(..)"},
        {"a::(anonymous namespace)::B::f(int) const", 18, "a::B::f(int) const"},
        {"a::b::C::operator()(long, long) const", 24, "C::operator()(..) const"},
        {"a::b::C::operator<(a::b::C const&)", 20, "C::operator<(..)"},
        {"a::b::C::operator/(a::b::C const&)", 20, "C::operator/(..)"},
        {"operator new(unsigned long, std::align_val_t)", 20, "operator new(..)"},
        {"v8::internal::Invoke(int)", 20, "Invoke(int)"},
        {"invoke(int, int) [clone .constprop.1]", 20, "invoke"},
        {"a::b::C<int, long>::~C()", 12, "C<..>::~C()"},
        {"a::f<b::cut<off, in, the", 12, "a::f<.."},
        {"thread 12 (a worker thread)", 22, "thread 12 ..er thread)"},
        {"計算する関数の名前", 11, "計算..名前"},
    };
    for (size_t i = 0; i < JR_COUNT(cases); i++) {
        char *text = jr_shorten(cases[i].name, cases[i].width);
        assert_string_equal(text, cases[i].expected);
        free(text);
    }
}

static void the_telling_part_needs_no_width(void **state)
{
    (void)state;
    char *text = jr_telling_part("v8::internal::Heap::Scavenge()");
    assert_string_equal(text, "Heap::Scavenge()");
    free(text);
}

static void random_name(char *name, uint64_t *seed)
{
    static const char *const parts[] = {
        "a", "Bc", "::", "<",  ">",        "(", ")",  " ",       "/",
        ".", ":",  "12", "->", "operator", "é", "名", ") const", "(anonymous namespace)::"};
    *seed = jr_mix(*seed + 1);
    for (uint64_t count = 1 + *seed % 30; count--;) {
        *seed = jr_mix(*seed + 1);
        name = stpcpy(name, parts[*seed % JR_COUNT(parts)]);
    }
}

static void any_name_fits_and_stays_text(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 10000; round++) {
        char name[1024];
        char escaped[4 * sizeof name];
        random_name(name, &seed);
        size_t width = round % 50;
        char *text = jr_shorten(name, width);
        assert_true(jr_text_width(text) <= width);
        assert_true(*text || width < 2);
        if (jr_text_width(name) <= width)
            assert_string_equal(text, name);
        jr_text_escape(escaped, text, strlen(text));
        assert_string_equal(escaped, text);
        free(text);
    }
}

static void names_that_come_out_alike_are_numbered(void **state)
{
    (void)state;
    JrLabels labels = {0};
    const char *first = "v8::Heap::Make(int, int, int, int)";
    const char *second = "v8::Heap::Make(long, long, long)";
    assert_string_equal(jr_label(&labels, 1, first, "  [node]", 25).text, "Heap::Make(..)  [node]");
    JrLabel label = jr_label(&labels, 2, second, "  [node]", 25);
    assert_string_equal(label.text, "Heap::Make(..) #2  [node]");
    assert_string_equal(label.text + label.name_size, "  [node]");
    assert_string_equal(jr_label(&labels, 2, second, "  [node]", 26).text, label.text);
    assert_string_equal(jr_label(&labels, 1, first, "  [node]", 18).text, "Heap::Make(..)");
    jr_labels_free(&labels);
}

static void no_label_has_two_owners(void **state)
{
    (void)state;
    JrLabels labels = {0};
    JrMap owners = {0};
    for (uint64_t round = 0; round < 6000; round++) {
        char name[1024];
        uint32_t owner = 1 + (uint32_t)(jr_mix(round) % 2000);
        random_name(name, &(uint64_t){owner % 100});
        if (owner % 7 == 0) /* a name that looks like a numbered label */
            snprintf(name, sizeof name, owner % 2 ? "f" : "f #%u", owner % 5);
        size_t width = JR_LABEL_WIDTH_LEAST + round % 9;
        const char *text = jr_label(&labels, owner, name, owner % 3 ? "" : "  [o]", width).text;
        assert_true(jr_text_width(text) <= width);
        uint64_t key = jr_hash(text, strlen(text));
        if (!jr_map_get(&owners, key))
            jr_map_put(&owners, &jr_heap, key, owner);
        assert_int_equal(jr_map_get(&owners, key), owner);
    }
    jr_map_free(&owners, &jr_heap);
    jr_labels_free(&labels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lose_their_least_telling_part_first),
        cmocka_unit_test(the_telling_part_needs_no_width),
        cmocka_unit_test(any_name_fits_and_stays_text),
        cmocka_unit_test(names_that_come_out_alike_are_numbered),
        cmocka_unit_test(no_label_has_two_owners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
