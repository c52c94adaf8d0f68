/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader does with chunks from a later release. */
#include "tests/unit/trace_fixture.h"

enum {
    CHUNKS = 6
};

/* Calls one function until the chunk with this number has begun. Gives how often. */
static size_t fill_until(Writer *writer, size_t chunk)
{
    size_t calls = 0;
    for (; writer->chunks < chunk; calls++) {
        write_enter(writer, writer->encoder.time + 1, 1);
        write_exit(writer, writer->encoder.time + 1);
    }
    return calls;
}

/* All chunks from `first` on need `version`. */
static Writer *write_needing(uint8_t version, size_t first, size_t *calls)
{
    Writer *writer = writer_new(JR_MODE_TRACE);
    write_function(writer, 1, 0, "f");
    write_switch(writer, 0, 1, 1);
    *calls = fill_until(writer, first);
    jr_encoder_require(&writer->encoder, version);
    jr_encoder_require(&writer->encoder, 1);
    *calls += fill_until(writer, CHUNKS - 1);
    write_end(writer, 0);
    return writer;
}

static void expect_refusal(const Writer *writer, size_t size)
{
    const Reader *reader = read_bytes(writer->bytes, size);
    assert_int_equal(reader->status, JR_READ_CHUNK_TOO_NEW);
    assert_string_equal(reader->story, "");
}

static void the_present_version_may_be_required(void **state)
{
    (void)state;
    size_t calls = 0;
    Writer *writer = write_needing(JR_TRACE_VERSION, 2, &calls);
    const Reader *reader = read_bytes(writer->bytes, writer->size);
    assert_true(reader->complete);
    assert_int_equal(reader->count, calls);
    free(writer);
}

static void a_later_version_is_refused_before_any_call_is_played(void **state)
{
    (void)state;
    for (size_t first = 0; first < CHUNKS; first++) {
        size_t calls = 0;
        Writer *writer = write_needing(JR_TRACE_VERSION + 1, first, &calls);
        expect_refusal(writer, writer->size);
        expect_refusal(writer, writer->offsets[first + 1]);
        expect_refusal(writer, writer->offsets[first + 1] - 1);
        assert_int_equal(read_bytes(writer->bytes, writer->offsets[first])->status, JR_READ_OK);
        free(writer);
    }
}

static void damage_does_not_hide_the_need(void **state)
{
    (void)state;
    size_t calls = 0;
    Writer *writer = write_needing(JR_TRACE_VERSION + 1, 2, &calls);
    memset(writer->bytes + writer->offsets[2], 0, sizeof(JrChunkHeader));
    expect_refusal(writer, writer->size);
    free(writer);
}

static void damage_is_not_taken_for_a_need(void **state)
{
    (void)state;
    size_t calls = 0;
    Writer *writer = write_needing(0, 0, &calls);
    writer->bytes[writer->offsets[2] + offsetof(JrChunkHeader, needs)] = UINT8_MAX;
    const Reader *reader = read_bytes(writer->bytes, writer->size);
    assert_int_equal(reader->status, JR_READ_OK);
    assert_int_equal(reader->damage.offset, writer->offsets[2]);
    free(writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_present_version_may_be_required),
        cmocka_unit_test(a_later_version_is_refused_before_any_call_is_played),
        cmocka_unit_test(damage_does_not_hide_the_need),
        cmocka_unit_test(damage_is_not_taken_for_a_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
