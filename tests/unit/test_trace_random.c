/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random runs go through the encoder and the decoder, whole, cut off and damaged. The truth
 * comes from a naive model that charges each tick to every frame that it concerns. */
#include "tests/unit/trace_fixture.h"

enum {
    THREADS = 3, /* thread n owns stack n; the other stacks are fibres */
    FUNCTIONS = 24,
};

typedef struct {
    Call call;
    size_t first_offset; /* where its enter ends in the file, and its exit */
    size_t last_offset;
} Truth;

typedef struct {
    Writer *writer;
    uint64_t random;
    uint64_t now;
    uint32_t thread;
    uint32_t stack_of[THREADS + 1]; /* 0 until the thread first runs */
    bool paused;
    uint32_t deepest; /* the most frames that a stack has had */
    Truth frames[STACKS + 1][FRAMES_MAX];
    Truth calls[CALLS_MAX];
    size_t count;
} Run;

static uint64_t below(Run *run, uint64_t limit)
{
    run->random = run->random * 6364136223846793005U + 1442695040888963407U;
    return (run->random >> 20) % limit;
}

/* Ids and steps of every width, so that each form of an operation occurs. */
static uint32_t function_id(uint64_t index)
{
    return (UINT32_C(1) << (index + 2)) - index % 2;
}

static void pass_time(Run *run)
{
    uint64_t step = below(run, UINT64_C(1) << (below(run, 8) ? below(run, 17) : below(run, 40)));
    run->now += step;
    for (uint32_t thread = 1; thread <= THREADS; thread++) {
        uint32_t stack = run->stack_of[thread];
        uint32_t depth = run->writer->stacks[stack].depth;
        bool runs = thread == run->thread && !run->paused;
        for (uint32_t i = 0; i < depth; i++) {
            Call *call = &run->frames[stack][i].call;
            *(runs ? &call->total : &call->waited) += step;
            call->self += runs && i + 1 == depth ? step : 0;
        }
    }
}

static void note_enter(Run *run, uint32_t function)
{
    uint32_t depth = run->writer->stack->depth - 1;
    run->deepest = depth < run->deepest ? run->deepest : depth + 1;
    run->frames[run->stack_of[run->thread]][depth] =
        (Truth){{.address = function, .depth = depth, .start = run->now},
                .first_offset = writer_offset(run->writer)};
}

static void note_exit(Run *run, uint32_t depth)
{
    Truth *truth = &run->calls[run->count++];
    *truth = run->frames[run->stack_of[run->thread]][depth];
    truth->call.thread = run->thread;
    truth->call.end = run->now;
    truth->last_offset = writer_offset(run->writer);
}

static void switch_somewhere(Run *run)
{
    if (run->thread && below(run, 2)) {
        jr_encode_pause(&run->writer->encoder, run->now, (JrPause)below(run, 2), below(run, 500));
        run->paused = true;
        pass_time(run);
    }
    uint32_t thread = 1 + (uint32_t)below(run, THREADS);
    uint32_t stack = THREADS + 1 + (uint32_t)below(run, STACKS - THREADS);
    for (uint32_t other = 1; other <= THREADS; other++)
        if (!run->stack_of[thread] || run->stack_of[other] == stack)
            stack = thread;
    run->thread = thread;
    run->stack_of[thread] = stack;
    run->paused = false;
    write_switch(run->writer, run->now, thread, stack);
}

static void act(Run *run, uint32_t usual_depth)
{
    Writer *writer = run->writer;
    uint32_t depth = writer->stack->depth;
    uint32_t function = function_id(below(run, FUNCTIONS));
    uint64_t choice = below(run, 100);
    if (choice < 2) {
        switch_somewhere(run);
    } else if (choice < 3) {
        write_record(writer, run->now, (JrFields){.kind = JR_RECORD_MARK, .texts = {"CHNK"}});
    } else if (choice < 8 && depth && writer->stack->functions[depth - 1] != function) {
        write_jump(writer, run->now, function);
        note_exit(run, depth - 1);
        note_enter(run, function);
    } else if (!depth || choice < (depth < usual_depth ? 85 : 30)) {
        write_enter(writer, run->now, function);
        note_enter(run, function);
    } else {
        write_exit(writer, run->now);
        note_exit(run, depth - 1);
    }
}

/* All names are in the first chunk. The result lasts until the next call. */
static Run *run_program(uint64_t seed, size_t steps, uint32_t usual_depth)
{
    static Run run;
    free(run.writer);
    memset(&run, 0, sizeof run);
    run.random = seed;
    run.writer = writer_new(JR_MODE_TRACE);
    for (size_t i = 0; i < FUNCTIONS; i++)
        write_function(run.writer, function_id(i), 0, (char[]){(char)('a' + i), 0});
    switch_somewhere(&run);
    while (steps--) {
        pass_time(&run);
        act(&run, usual_depth);
    }
    return &run;
}

/* The calls that were seen whole are exactly the true ones that lie outside the lost bytes. */
static void expect_calls(const Reader *reader, const Run *run, size_t lost_from, size_t lost_to)
{
    assert_int_equal(reader->status, JR_READ_OK);
    const Call *call = reader->calls;
    const Call *end = call + reader->count;
    for (const Truth *truth = run->calls; truth < run->calls + run->count; truth++) {
        if (truth->last_offset > lost_from && truth->first_offset <= lost_to)
            continue;
        while (call < end && call->flags)
            call++;
        assert_true(call < end);
        Call seen = *call++;
        /* After a gap, one frame stands for all those that the KEY has no room for. */
        if (truth->first_offset > lost_to && seen.depth < truth->call.depth) {
            assert_true(truth->call.depth - seen.depth + JR_KEY_FRAMES_MAX < run->deepest);
            seen.depth = truth->call.depth;
        }
        assert_memory_equal(&seen, &truth->call, sizeof seen);
    }
    for (; call < end; call++)
        assert_true(call->flags);
}

static void whole_runs_come_back_exactly(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Run *run = run_program(seed, 20000, seed % 4 ? 8 : 300);
        write_end(run->writer, run->now);
        const Reader *reader = read_bytes(run->writer->bytes, run->writer->size);
        assert_true(run->count > 5000 && reader->complete);
        expect_calls(reader, run, SIZE_MAX, SIZE_MAX);
    }
}

static void a_cut_at_any_byte_keeps_all_before_it(void **state)
{
    (void)state;
    Run *run = run_program(1, 1400, 8);
    write_end(run->writer, run->now);
    assert_true(run->writer->chunks > 2);
    for (size_t size = sizeof(JrFileHeader); size < run->writer->size; size++) {
        const Reader *reader = read_bytes(run->writer->bytes, size);
        assert_false(reader->complete || reader->damage.found);
        expect_calls(reader, run, size, SIZE_MAX);
    }
}

static void a_killed_writer_loses_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        Run *run = run_program(seed, 100 * seed, 8);
        Writer *writer = run->writer;
        size_t used = writer_offset(writer) - writer->size;
        uint8_t *tail = writer->bytes + writer->size;
        /* It dies at some point of copying its last chunk into place. */
        memcpy(tail, writer->room, used);
        jr_chunk_seal(tail, used);
        size_t copied = seed <= sizeof(JrChunkHeader) ? seed - 1
                        : seed % 4                    ? below(run, used)
                                                      : used;
        memset(tail + copied, 0, used - copied);
        size_t mapped = writer->size + 3 * (size_t)JR_CHUNK_MAX + seed;
        memcpy(writer->bytes + mapped, writer->room, ROOM);
        const Reader *reader = read_bytes(writer->bytes, mapped + ROOM);
        assert_false(reader->complete || reader->damage.found);
        expect_calls(reader, run, SIZE_MAX, SIZE_MAX);
    }
}

static void damage_costs_one_chunk(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        Run *run = run_program(seed, 12000, seed % 2 ? 8 : 300);
        Writer *writer = run->writer;
        write_end(writer, run->now);
        assert_int_equal(run->deepest > JR_KEY_FRAMES_MAX, !(seed % 2));
        for (size_t round = 0; round < 4 * sizeof(JrChunkHeader); round++) {
            size_t chunk = 1 + below(run, writer->chunks - 2);
            size_t start = writer->offsets[chunk];
            size_t end = writer->offsets[chunk + 1];
            size_t at = start + (round % 2 ? below(run, end - start) : round / 4);
            uint8_t bit = (uint8_t)(1 << below(run, 8));
            writer->bytes[at] ^= bit;
            const Reader *reader = read_bytes(writer->bytes, writer->size);
            writer->bytes[at] ^= bit;
            assert_true(!reader->complete && reader->damage.found);
            assert_int_equal(reader->damage.offset, start);
            assert_int_equal(reader->damage.chunks, 1);
            expect_calls(reader, run, start, end);
        }
    }
}

/* With good checksums the nonsense reaches the player, whose contract the fixture checks. */
static void sealed_nonsense_stays_well_nested(void **state)
{
    (void)state;
    size_t played = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Run *run = run_program(seed, 1500, 8);
        Writer *writer = run->writer;
        write_end(writer, run->now);
        for (int round = 0; round < 200; round++) {
            size_t chunk = below(run, writer->chunks);
            uint8_t *bytes = writer->bytes + writer->offsets[chunk];
            size_t size = writer->offsets[chunk + 1] - writer->offsets[chunk];
            size_t at = sizeof(JrChunkHeader) + below(run, size - sizeof(JrChunkHeader));
            bytes[at] = (uint8_t)(round % 2 ? below(run, 256) : 0x10 * (1 + below(run, 8)));
            jr_chunk_seal(bytes, size);
            JrPlayOptions options = {.from = seed % 2 * below(run, run->now), .to = run->now};
            JrReadStatus status = read_with(writer->bytes, writer->size, options, 0)->status;
            /* A changed byte may make the number of a thread or stack pass its limit. */
            assert_true(status == JR_READ_OK || status == JR_READ_TOO_BIG);
            played += status == JR_READ_OK;
        }
    }
    assert_true(played > 1000);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    Run *run = run_program(1, 1500, 40);
    write_end(run->writer, run->now);
    for (size_t fail_in = 1;; fail_in++) {
        const Reader *reader =
            read_with(run->writer->bytes, run->writer->size, JR_PLAY_ALL, fail_in);
        assert_int_equal(reader->status, reader->fail_in ? JR_READ_OK : JR_READ_NO_MEMORY);
        if (reader->fail_in)
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_runs_come_back_exactly),
        cmocka_unit_test(a_cut_at_any_byte_keeps_all_before_it),
        cmocka_unit_test(a_killed_writer_loses_nothing),
        cmocka_unit_test(damage_costs_one_chunk),
        cmocka_unit_test(sealed_nonsense_stays_well_nested),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
