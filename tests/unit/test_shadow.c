/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The shadow stack on written-down transfers, with no Valgrind.
 *
 * Functions are letters; x, y and z stand for generated code with no name. The log has "+f" for a
 * call, "=f" for an arrival in mid-function, "-f" for an exit, "@n" for a change to the n-th stack
 * and "#n" for its end. */
#include "tests/unit/heap.h"

#include "jitreg/stack/shadow.h"

enum {
    LOW = 0x700000,
    HIGH = 0x800000,
    SP = HIGH - 0x100,
};

static Heap heap;
static JrShadow shadow;
static JrFlow flow;
static char log_text[400];
static size_t stacks;
static long open_frames;
static uint64_t memory[0x10000 / 8]; /* the guest's, from address 0 */

static void note(char sign, uint32_t what)
{
    size_t size = strlen(log_text);
    if (what && size + 4 < sizeof log_text)
        snprintf(log_text + size, 4, "%s%c%c", size ? " " : "", sign, (char)what);
}

static uint32_t digit_of(JrStack *stack)
{
    if (!stack->data)
        stack->data = (void *)++stacks;
    return '0' + (uint32_t)((size_t)stack->data % 10);
}

static void entered(void *context, JrStack *stack, bool is_call)
{
    (void)context;
    assert_ptr_equal(stack, flow.stack);
    open_frames++;
    note(is_call ? '+' : '=', jr_frame_function(stack->top));
}

static void leaving(void *context, JrStack *stack)
{
    (void)context;
    assert_true(stack == flow.stack && stack->top > stack->frames);
    open_frames--;
    note('-', jr_frame_function(stack->top));
}

static void replaced(void *context, JrStack *stack, uint32_t old, bool is_call)
{
    (void)context;
    assert_true(stack->top > stack->frames && stack->top->kind != JR_FRAME_LOGICAL);
    note('-', old);
    note(is_call ? '+' : '=', stack->top->code);
}

static void switched(void *context, JrFlow *moved)
{
    (void)context;
    note('@', digit_of(moved->stack));
}

static void dropping(void *context, JrStack *stack)
{
    (void)context;
    open_frames -= stack->top - stack->frames;
    note('#', digit_of(stack));
}

static JrKin compare(void *context, uint32_t a, uint32_t b)
{
    (void)context;
    return a >= 'x' && b >= 'x' ? JR_KIN_UNSURE : JR_KIN_DISTINCT;
}

static void renewed(void *context, JrStack *stack)
{
    (void)context;
    open_frames += stack->top - stack->frames;
}

static const uint8_t *page(void *context, uint64_t address)
{
    (void)context;
    assert_int_equal(address % JR_SHADOW_PAGE, 0);
    return address < sizeof memory ? (const uint8_t *)memory + address : NULL;
}

static bool is_compiled(void *context, uint32_t function)
{
    (void)context;
    return function >= 'a' && function < 'x';
}

static uint32_t unknown(void *context)
{
    (void)context;
    return '?';
}

static JrCodePlace entry(uint32_t function)
{
    return (JrCodePlace){function, function >= 'x' ? JR_AT_UNKNOWN : JR_AT_ENTRY, false};
}

static JrCodePlace inside(uint32_t function)
{
    return (JrCodePlace){function, function >= 'x' ? JR_AT_UNKNOWN : JR_AT_INSIDE, false};
}

/* Leaves the thread in function m, with its stack pointer at SP. */
static bool start(uint64_t link_size, size_t fail_in)
{
    heap_init(&heap, fail_in);
    shadow = (JrShadow){.allocator = &heap.allocator,
                        .listener = {entered, leaving, leaving, replaced, switched, dropping,
                                     renewed, compare, is_compiled, page, unknown, NULL},
                        .link_size = link_size};
    stacks = 0;
    memset(memory, 0, sizeof memory);
    if (!jr_shadow_start(&shadow, &flow, LOW, HIGH))
        return false;
    digit_of(flow.stack);
    jr_shadow_jump(&shadow, &flow, SP, 1, entry('m'));
    log_text[0] = '\0';
    return true;
}

static void finish(const char *expected)
{
    if (expected)
        assert_string_equal(log_text, expected);
    jr_shadow_end(&shadow, &flow);
    jr_shadow_free(&shadow);
    assert_int_equal(open_frames, 0);
    assert_int_equal(heap.bytes, 0);
}

/* A call made with the stack pointer at `sp`. Its return address is `sp` too. */
static void call(uint64_t sp, uint32_t function)
{
    if (sp - 8 < sizeof memory)
        memory[sp / 8 - 1] = sp;
    jr_shadow_call(&shadow, &flow, sp - shadow.link_size, sp, entry(function));
}

static void ret(uint64_t sp, uint32_t to)
{
    jr_shadow_return(&shadow, &flow, sp, sp, inside(to));
}

static void jump(uint64_t sp, JrCodePlace place)
{
    jr_shadow_jump(&shadow, &flow, sp, 1, place);
}

static void tail_calls_and_lazy_binding(void **state)
{
    (void)state;
    for (uint64_t link = 0; link <= 8; link += 8) {
        start(link, 0);
        call(SP, 0);
        jump(SP - link - 16, entry('r'));
        call(SP - 200, 'd');
        ret(SP - 200, 'r');
        jump(SP - link, entry('f'));
        jump(SP - link, entry(0));
        jump(SP - link, entry('g'));
        ret(SP, 'm');
        finish("+r +d -d -r +f -f +g -g");
    }
}

static void longjmp_ends_what_it_skips(void **state)
{
    (void)state;
    for (uint64_t link = 0; link <= 8; link += 8) {
        start(link, 0);
        call(SP, 'f');
        call(SP - 32, 'f');
        call(SP - 64, 'g');
        jr_shadow_pivot(&flow, SP - 64 - link, SP - 32);
        jump(SP - 32, inside('f'));
        call(SP - 32, 'h');
        finish("+f +f +g -g -f +h");
    }
}

static void unmatched_return_keeps_the_stack(void **state)
{
    (void)state;
    start(8, 0);
    call(SP, 'i');
    /* An interpreter pushes a return address and jumps to compiled code. */
    jump(SP - 72, entry('c'));
    jr_shadow_return(&shadow, &flow, SP - 64, 2, inside('i'));
    jr_shadow_return(&shadow, &flow, SP - 64, 3, inside('i'));
    /* Then it jumps to a trace, which leaves into the middle of the interpreter. */
    jump(SP - 64, entry('t'));
    jump(SP - 64, entry('u'));
    jump(SP - 64, inside('i'));
    finish("+i +c -c +t -t +u -u");
}

static void returns_with_more_or_less_on_the_stack(void **state)
{
    (void)state;
    start(8, 0);
    call(SP - 64, 'f');
    jr_shadow_return(&shadow, &flow, SP - 48, SP - 64, inside('m'));
    call(SP - 64, 'g');
    jr_shadow_return(&shadow, &flow, SP - 80, SP - 64, inside('m'));
    finish("+f -f +g -g");
}

static void unnamed_code_does_not_nest_by_jumps(void **state)
{
    (void)state;
    start(8, 0);
    call(SP, 'x');
    jump(SP - 64, entry('y'));
    jump(SP - 128, entry('z'));
    ret(SP, 'm');
    finish("+x -x +y -y +z -z");
}

static void signal_stack_above_or_below(void **state)
{
    (void)state;
    const uint64_t tops[] = {HIGH + 0x10000, LOW - 0x10000};
    for (size_t i = 0; i < JR_COUNT(tops); i++) {
        start(8, 0);
        call(SP, 'f');
        jr_shadow_signal(&shadow, &flow,
                         &(JrSignal){SP - 64, tops[i] - 8, 5, 'h', tops[i] - 0x8000, tops[i]});
        call(tops[i] - 64, 'g');
        jr_shadow_pivot(&flow, tops[i] - 72, SP - 64);
        jump(SP - 64, inside('f'));
        ret(SP, 'm');
        finish("+f +h +g -g -h -f");
    }
}

static void switch_to(uint64_t from, uint64_t to, JrCodePlace place)
{
    jr_shadow_pivot(&flow, from, to);
    jr_shadow_return(&shadow, &flow, to, to, place);
}

static void fibres_keep_their_frames(void **state)
{
    (void)state;
    /* Elsewhere, and within the caller's own frame. */
    const uint64_t tops[] = {0x1000, SP - 0x1000};
    for (size_t i = 0; i < JR_COUNT(tops); i++) {
        const uint64_t home = SP - 0x8000;
        start(8, 0);
        call(home, 's');
        switch_to(home - 8, tops[i], entry('f'));
        call(tops[i] - 64, 's');
        switch_to(tops[i] - 72, home, inside('m'));
        call(home, 's');
        switch_to(home - 8, tops[i] - 64, inside('f'));
        finish("+s @2 +f +s @1 -s +s @2 -s");
    }
}

static void call_on_another_stack_nests(void **state)
{
    (void)state;
    const uint64_t tops[] = {0x8000, HIGH + 0x8000};
    for (uint64_t i = 0; i < 4; i++) {
        uint64_t link = i / 2 * 8;
        start(link, 0);
        call(SP, 's');
        jr_shadow_pivot(&flow, SP - 16, tops[i % 2]);
        call(tops[i % 2], 'f');
        ret(tops[i % 2], 's');
        call(SP - 16, 'g');
        ret(SP - 16, 's');
        ret(SP, 'm');
        finish("+s +f -f +g -g -s");
    }
}

static void coroutine_that_a_call_began_becomes_a_fibre(void **state)
{
    (void)state;
    start(8, 0);
    call(SP, 's');
    jr_shadow_pivot(&flow, SP - 8, 0x8000);
    call(0x8000, 'f');
    call(0x7000, 's');
    switch_to(0x7000 - 8, SP, inside('m'));
    call(SP, 's');
    switch_to(SP - 8, 0x7000, inside('f'));
    assert_int_equal(flow.stack->top->code, 'f');
    finish("+s +f +s -s -f -s +s @2 -s");
}

/* As Go's scheduler leaves a goroutine, which another thread then runs. */
static void fibre_is_resumed_under_another_threads_segment(void **state)
{
    (void)state;
    start(8, 0);
    switch_to(SP, 0x8000, entry('f'));
    call(0x7000, 's');
    jr_shadow_pivot(&flow, 0x7000 - 8, 0x2000);
    call(0x2000, 'w');
    JrFlow first = flow;
    first.stack->user = &first;
    jr_shadow_start(&shadow, &flow, 2 * (uint64_t)HIGH, 3 * (uint64_t)HIGH);
    switch_to(3 * (uint64_t)HIGH, 0x7000, inside('f'));
    assert_int_equal(flow.stack->top->code, 'f');
    assert_int_equal(first.stack->top->code, 'w');
    assert_string_equal(log_text, "@2 +f +s +w @2 -w -s");
    jr_shadow_end(&shadow, &first);
    finish(NULL);
}

static void moved_fibre_is_known_by_its_return_addresses(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 4; i++) {
        bool is_copied = i % 2;
        start(i / 2 * 8, 0);
        call(SP, 's');
        switch_to(SP - 8, 0x8000, entry('f'));
        call(0x7F00, 'g');
        call(0x7E00, 's');
        switch_to(0x7E00 - 8, SP, inside('m'));
        call(SP, 's');
        if (is_copied)
            memcpy(memory + 0x3000 / 8, memory + 0x7000 / 8, 0x1000);
        log_text[0] = '\0';
        jr_shadow_pivot(&flow, SP - 8, 0x3E00);
        jr_shadow_return(&shadow, &flow, 0x3E00, 0x7E00, inside('g'));
        finish(is_copied ? "@2 -s" : "@3 =g");
    }
}

static void overwritten_frames_are_not_shown_as_callers(void **state)
{
    (void)state;
    start(8, 0);
    call(SP, 's');
    switch_to(SP - 8, 0x8000, entry('f'));
    call(0x7F00, 'g');
    call(0x7E00, 's');
    switch_to(0x7E00 - 8, SP, inside('m'));
    memset(memory, 1, sizeof memory);
    log_text[0] = '\0';
    switch_to(SP, 0x7E40, inside('h'));
    finish("@3 =? =h");
}

static void abandoned_fibres_are_bounded(void **state)
{
    (void)state;
    start(8, 0);
    for (uint64_t i = 1; i <= JR_SHADOW_FIBRES_MAX + 10; i++) {
        call(SP, 's');
        switch_to(SP - 8, HIGH + i * 0x20000, entry('f'));
        switch_to(HIGH + i * 0x20000, SP, inside('m'));
        assert_in_range(shadow.fibre_count, 1, JR_SHADOW_FIBRES_MAX);
    }
    assert_int_equal(shadow.fibre_count, JR_SHADOW_FIBRES_MAX / 2 + 10);
    assert_true(shadow.fibres[0]->high > HIGH + (uint64_t)JR_SHADOW_FIBRES_MAX / 2 * 0x20000);
    finish(NULL);
}

static void random_transfer(uint64_t *seed)
{
    static const uint64_t areas[] = {SP, SP - 0x4000, 0x4000, 0x8000, HIGH + 0x1000, 0, 64};
    uint64_t sp = areas[random_below(seed, random_below(seed, 3) ? 1 : JR_COUNT(areas))] -
                  8 * random_below(seed, 16);
    uint32_t function = (uint32_t) "\0abcxy"[random_below(seed, 6)];
    JrCodePlace place = {function, (uint16_t)random_below(seed, 4), random_below(seed, 2)};
    uint64_t kind = random_below(seed, 14);
    if (kind < 4)
        call(sp, function);
    else if (kind < 6)
        jr_shadow_return(&shadow, &flow, sp, sp, place);
    else if (kind < 8)
        jump(sp, place);
    else if (kind == 8)
        jr_shadow_pivot(&flow, sp - 64, sp);
    else if (kind == 12)
        jr_shadow_shift(&flow, sp);
    else if (kind == 13)
        jr_shadow_return(&shadow, &flow, sp, flow.stack->top->return_address, place);
    else if (kind == 9)
        jr_shadow_enter_logical(&shadow, &flow, sp, 'L');
    else if (kind == 10)
        jr_shadow_leave_logical(&shadow, &flow, sp);
    else
        jr_shadow_signal(&shadow, &flow,
                         &(JrSignal){SP, sp, 5, function, sp - 512, sp & 8 ? sp + 64 : 0});
}

/* The listeners and finish() check the nesting and the heap. */
static void any_transfers_and_failures_stay_nested(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 400; round++) {
        uint64_t seed = round;
        if (!start(round % 2 * 8, round / 2)) {
            assert_int_equal(heap.bytes, 0);
            continue;
        }
        for (int step = 0; step < 2000; step++)
            random_transfer(&seed);
        finish(NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tail_calls_and_lazy_binding),
        cmocka_unit_test(longjmp_ends_what_it_skips),
        cmocka_unit_test(unmatched_return_keeps_the_stack),
        cmocka_unit_test(returns_with_more_or_less_on_the_stack),
        cmocka_unit_test(unnamed_code_does_not_nest_by_jumps),
        cmocka_unit_test(signal_stack_above_or_below),
        cmocka_unit_test(fibres_keep_their_frames),
        cmocka_unit_test(call_on_another_stack_nests),
        cmocka_unit_test(coroutine_that_a_call_began_becomes_a_fibre),
        cmocka_unit_test(fibre_is_resumed_under_another_threads_segment),
        cmocka_unit_test(moved_fibre_is_known_by_its_return_addresses),
        cmocka_unit_test(overwritten_frames_are_not_shown_as_callers),
        cmocka_unit_test(abandoned_fibres_are_bounded),
        cmocka_unit_test(any_transfers_and_failures_stay_nested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
