/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rules of docs/format.md, one small trace each. */
#include "tests/unit/trace_fixture.h"

enum {
    F = 1,
    G,
    H
};

static Writer *begin(JrMode mode)
{
    Writer *writer = writer_new(mode);
    write_function(writer, F, 0, "f");
    write_function(writer, G, 0, "g");
    write_function(writer, H, 0, "h");
    write_switch(writer, 0, 1, 1);
    return writer;
}

static const Reader *finish(Writer *writer, uint64_t time, JrPlayOptions options)
{
    write_end(writer, time);
    const Reader *reader = read_with(writer->bytes, writer->size, options, 0);
    assert_int_equal(reader->status, JR_READ_OK);
    free(writer);
    return reader;
}

#define EXPECT(writer, time, text)                                                                 \
    assert_string_equal(finish(writer, time, JR_PLAY_ALL)->story, text)

static void headers_are_judged(void **state)
{
    (void)state;
    Writer *writer = writer_new(JR_MODE_TRACE);
    const size_t size = sizeof(JrFileHeader);
    assert_int_equal(read_bytes(writer->bytes, 0)->status, JR_READ_EMPTY);
    assert_int_equal(read_bytes((const uint8_t *)"events: Ir", 10)->status, JR_READ_NOT_A_TRACE);
    for (size_t cut = 1; cut < size; cut++)
        assert_int_equal(read_bytes(writer->bytes, cut)->status, JR_READ_HEADER_CUT);
    for (size_t at = 0; at < size; at++) {
        writer->bytes[at] ^= 4;
        assert_int_equal(read_bytes(writer->bytes, size)->status,
                         at < offsetof(JrFileHeader, version)       ? JR_READ_NOT_A_TRACE
                         : at < offsetof(JrFileHeader, header_size) ? JR_READ_TOO_NEW
                                                                    : JR_READ_HEADER_DAMAGED);
        writer->bytes[at] ^= 4;
    }
    free(writer);
    writer = writer_new((JrMode)(JR_MODE_LAST + 1)); /* NOLINT(*EnumCastOutOfRange) */
    assert_int_equal(read_bytes(writer->bytes, size)->status, JR_READ_TOO_NEW);
    free(writer);
}

static void late_names_reach_earlier_calls_and_are_escaped(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_TRACE);
    write_enter(writer, 1, F);
    write_enter(writer, 2, 9);
    write_exit(writer, 4);
    write_exit(writer, 8);
    write_function(writer, F, JR_FUNCTION_JIT, "late\t\033\xff");
    EXPECT(writer, 9, "late\\x09\\x1b\\xff( <unknown function 9>( )2/2 )7/5");
}

static void jumps_within_one_function_change_nothing(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_TRACE);
    write_function(writer, 4, 0, "f");
    write_function(writer, 5, JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED, "0x10");
    write_function(writer, 6, JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED, "0x20");
    write_enter(writer, 0, F);
    write_jump(writer, 1, 4);
    write_jump(writer, 2, 5);
    write_jump(writer, 3, 6);
    write_jump(writer, 5, G);
    EXPECT(writer, 9, "f( )2/2 0x10( )3/3 g( )4/4$");
}

static void a_stop_ends_frames_and_a_start_inherits_them(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_TRACE);
    write_enter(writer, 0, F);
    write_record(writer, 3, (JrFields){.kind = JR_RECORD_STOP});
    write_record(writer, 100, (JrFields){.kind = JR_RECORD_START});
    write_switch(writer, 100, 1, 1);
    jr_encode_inherit(&writer->encoder, 100, F);
    write_exit(writer, 105);
    EXPECT(writer, 200, "f( )3/3$ ^f( )5/5");
}

static void dropped_fibres_and_ended_threads_lose_their_frames(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_TRACE);
    write_enter(writer, 0, F);
    write_switch(writer, 1, 1, 2);
    write_enter(writer, 1, G);
    write_switch(writer, 5, 1, 1);
    write_record(writer, 6, (JrFields){JR_RECORD_DROP, 1, {2}, {NULL}});
    jr_encode_pause(&writer->encoder, 7, JR_PAUSE_ENDED, 0);
    EXPECT(writer, 100, "f( g( )4/4$ )3/3$");
}

static void a_range_inherits_and_cuts_at_its_edges(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_TRACE);
    write_enter(writer, 0, F);
    for (uint64_t time = 10; time < 100; time += 10) {
        write_enter(writer, time, G);
        write_exit(writer, time + 5);
    }
    const Reader *reader = finish(writer, 100, (JrPlayOptions){.from = 23, .to = 41});
    assert_string_equal(reader->story, "^f( ^g( )2/2 g( )5/5 g( )1/1$ )18/10$");
    assert_true(reader->complete);
}

static void unknown_records_and_surplus_fields_are_skipped(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_TRACE);
    write_record(writer, 0, (JrFields){JR_RECORD_FIRST_EVENT - 1, 2, {1, 2}, {"note"}});
    write_record(writer, 1, (JrFields){JR_RECORD_SAMPLE + 20, 2, {1, 2}, {"event"}});
    write_record(writer, 2, (JrFields){.kind = JR_RECORD_MARK, .texts = {"mark", "surplus"}});
    const Reader *reader = finish(writer, 3, JR_PLAY_ALL);
    assert_string_equal(reader->story, "!mark");
    assert_true(reader->complete);
}

static void only_some_endings_are_complete(void **state)
{
    (void)state;
    for (uint64_t reason = JR_END_EXIT; reason <= JR_END_ERROR + 1; reason++) {
        Writer *writer = begin(JR_MODE_TRACE);
        write_record(writer, 1, (JrFields){JR_RECORD_END, 2, {reason}, {NULL}});
        size_t ended = writer_offset(writer);
        write_enter(writer, 2, F);
        jr_encoder_close(&writer->encoder);
        bool complete = reason < JR_END_LIMIT;
        assert_int_equal(read_bytes(writer->bytes, writer->size)->complete,
                         complete && reason != JR_END_EXEC);
        /* The cut hides what followed, which may have withdrawn the ending or named a function. */
        assert_false(read_bytes(writer->bytes, ended)->complete);
        free(writer);
    }
}

static void costs_add_up_to_a_tree(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_PROFILE);
    write_record(writer, 0, (JrFields){JR_RECORD_COST, 4, {1, 2, 3, 10}, {NULL}});
    write_record(writer, 0, (JrFields){JR_RECORD_COST, 4, {1, 2, 1, 5}, {NULL}});
    write_record(writer, 0, (JrFields){JR_RECORD_COST, 4, {1, 1, 1, 7}, {NULL}});
    write_record(writer, 0, (JrFields){JR_RECORD_CONTEXT, 3, {1, 0, F}, {NULL}});
    write_record(writer, 0, (JrFields){JR_RECORD_CONTEXT, 3, {2, 1, G}, {NULL}});
    EXPECT(writer, 22, "f( g( )15/15 )22/7");
}

static void a_context_cannot_be_its_own_parent(void **state)
{
    (void)state;
    Writer *writer = begin(JR_MODE_SAMPLE);
    write_record(writer, 0, (JrFields){JR_RECORD_CONTEXT, 3, {1, 1, F}, {NULL}});
    write_record(writer, 0, (JrFields){JR_RECORD_SAMPLE, 3, {1, 1, 4}, {NULL}});
    EXPECT(writer, 4, "<unknown frames>( )4/4");
}

static void threads_and_stacks_past_their_limits_are_refused(void **state)
{
    (void)state;
    for (uint32_t excess = 0; excess < 3; excess++) {
        Writer *writer = begin(JR_MODE_TRACE);
        writer->stacks[2].track.id = JR_STACKS_MAX + (excess == 2);
        write_switch(writer, 1, JR_THREADS_MAX + (excess == 1), 2);
        write_end(writer, 2);
        assert_int_equal(read_bytes(writer->bytes, writer->size)->status,
                         excess ? JR_READ_TOO_BIG : JR_READ_OK);
        free(writer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_are_judged),
        cmocka_unit_test(late_names_reach_earlier_calls_and_are_escaped),
        cmocka_unit_test(jumps_within_one_function_change_nothing),
        cmocka_unit_test(a_stop_ends_frames_and_a_start_inherits_them),
        cmocka_unit_test(dropped_fibres_and_ended_threads_lose_their_frames),
        cmocka_unit_test(a_range_inherits_and_cuts_at_its_edges),
        cmocka_unit_test(unknown_records_and_surplus_fields_are_skipped),
        cmocka_unit_test(only_some_endings_are_complete),
        cmocka_unit_test(costs_add_up_to_a_tree),
        cmocka_unit_test(a_context_cannot_be_its_own_parent),
        cmocka_unit_test(threads_and_stacks_past_their_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
