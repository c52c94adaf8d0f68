/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The notes on stack words, against an array; and the steps that they allow. */
#include "tests/unit/heap.h"

#include "jitreg/callers/callers.h"

enum {
    BASE = 1 << 20,
    WORDS = 5 * JR_NOTES_WORDS,
    END = BASE + 8 * WORDS
};

static uint64_t stack[WORDS];

static bool read_stack(void *context, uint64_t address, uint64_t *word)
{
    (void)context;
    if (address < BASE || address > END - 8)
        return false;
    *word = jr_load64((const char *)stack + (address - BASE));
    return true;
}

static bool is_code(void *context, uint64_t address)
{
    (void)context;
    return address >= 100 && address < 200;
}

static const JrMemory memory = {read_stack, is_code, NULL};

static void call(JrNotes *notes, uint64_t slot, uint64_t return_address)
{
    stack[(slot - BASE) / 8] = return_address;
    if (!jr_notes_quick_call(notes, slot, return_address, 7))
        jr_notes_put(notes, &(JrNote){JR_NOTE_CALL, slot, return_address, 7, NULL});
}

static void check_find(JrNotes *notes, const uint64_t *model, size_t low, size_t high)
{
    JrNote note;
    bool found = jr_notes_find(notes, BASE + 8 * low, BASE + 8 * high, &note);
    while (low < high && !model[low])
        low++;
    assert_int_equal(found, low < high);
    assert_true(!found || (note.slot == BASE + 8 * low && note.return_address == model[low]));
}

static void notes_equal_an_array(void **state)
{
    (void)state;
    Heap heap;
    heap_init(&heap, 0);
    JrNotes notes = {.allocator = &heap.allocator, .link_size = 8};
    static uint64_t model[WORDS];
    uint64_t seed = 1;
    for (uint64_t step = 1; step < 100000; step++) {
        size_t low = random_below(&seed, WORDS);
        size_t count = random_below(&seed, random_below(&seed, 50) ? 40 : WORDS);
        size_t high = low + count < WORDS ? low + count : WORDS;
        uint64_t choice = random_below(&seed, 8);
        if (choice < 4) {
            call(&notes, BASE + 8 * low, model[low] = step);
        } else if (choice < 6) {
            check_find(&notes, model, low, high);
        } else {
            jr_zero(&model[low], 8 * (high - low));
            if (choice == 6)
                jr_notes_drop(&notes, BASE + 8 * low, BASE + 8 * high);
            else if (!jr_notes_quick_wipe(&notes, BASE + 8 * low, BASE + 8 * high))
                jr_notes_wipe(&notes, BASE + 8 * low, BASE + 8 * high);
        }
    }
    jr_notes_drop(&notes, 0, UINT64_C(1) << 47);
    assert_int_equal(notes.pages.count, 0);
    jr_notes_free(&notes);
    assert_int_equal(heap.bytes, 0);
}

static void a_note_holds_while_its_word_does(void **state)
{
    (void)state;
    Heap heap;
    heap_init(&heap, 0);
    JrNotes notes = {.allocator = &heap.allocator, .link_size = 8};
    call(&notes, BASE + 9000, 101);
    call(&notes, BASE + 800, 102);
    stack[100] = 5;
    JrRegisters frame = {.sp = BASE};
    assert_false(jr_calls_step(&notes, &memory, &frame, BASE + 9000));
    assert_true(jr_calls_step(&notes, &memory, &frame, END));
    assert_true(frame.pc == 101 && frame.sp == BASE + 9008 && frame.fp == 7);
    assert_false(jr_calls_step(&notes, &memory, &frame, END));
    jr_notes_free(&notes);
}

/* A missing note would make the next one up look like the caller. */
static void no_step_is_taken_after_a_failed_allocation(void **state)
{
    (void)state;
    for (size_t fail_in = 1;; fail_in++) {
        Heap heap;
        heap_init(&heap, fail_in);
        JrNotes notes = {.allocator = &heap.allocator, .link_size = 8};
        call(&notes, BASE + 9000, 101);
        stack[100] = 102;
        jr_calls_jumped(&notes, &memory, &(JrRegisters){.pc = 103, .sp = BASE + 64},
                        &(JrRegisters){.pc = 102, .sp = BASE + 808}, true);
        JrRegisters frame = {.sp = BASE};
        bool had_room = heap.fail_in != 0;
        assert_int_equal(jr_calls_step(&notes, &memory, &frame, END), had_room);
        assert_int_equal(frame.pc, had_room ? 103 : 0);
        jr_notes_free(&notes);
        assert_int_equal(heap.bytes, 0);
        if (had_room)
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_equal_an_array),
        cmocka_unit_test(a_note_holds_while_its_word_does),
        cmocka_unit_test(no_step_is_taken_after_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
