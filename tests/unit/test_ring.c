/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rings against the full trace of the same seeded events, with fibres that change threads. */
#include "jitreg/trace/ring.h"

#include "heap.h"
#include "trace_fixture.h"

enum {
    THREADS = 3,
    FUNCTIONS = 20,
    EVENTS = 6000,
};

typedef struct {
    Writer *full;
    JrRing rings[THREADS + 1];
    JrRun runs[STACKS + 1]; /* the next or present one of each stack */
    uint64_t order;
    uint64_t time;
    uint64_t lives;
} World;

static void write_functions(Writer *writer)
{
    for (uint32_t id = 1; id <= FUNCTIONS; id++)
        write_function(writer, id, 0, (char[]){(char)('a' + id), 0});
}

static void end_run(World *world, JrRun *run, uint32_t ending)
{
    run->order = ++world->order;
    run->ending = ending;
    jr_ring_end_run(&world->rings[run->thread], world->time, run);
    run->turn++;
}

static void random_event(World *world, JrRing *ring, uint64_t *seed)
{
    Stack *stack = world->full->stack;
    uint32_t function = 1 + (uint32_t)random_below(seed, FUNCTIONS);
    uint64_t choice = random_below(seed, 20);
    uint64_t time = world->time += random_below(seed, 300) ? 1 : UINT64_C(1) << 37;
    if (choice == 0) {
        jr_ring_put_record(ring, time, &(JrFields){JR_RECORD_MARK, 0, {0}, {"a mark of 3 words"}});
    } else if (stack->depth && (choice < 9 || stack->depth == FRAMES_MAX)) {
        jr_ring_put(ring, JR_RING_EXIT, stack->functions[stack->depth - 1], time);
        write_exit(world->full, time);
    } else if (stack->depth && choice == 9 && function != stack->functions[stack->depth - 1]) {
        jr_ring_put(ring, JR_RING_JUMP, stack->functions[stack->depth - 1], time);
        jr_ring_put(ring, JR_RING_ENTER, function, time);
        write_jump(world->full, time, function);
    } else {
        if (!jr_ring_put_quickly(ring, JR_RING_ENTER, function, time))
            jr_ring_put(ring, JR_RING_ENTER, function, time);
        write_enter(world->full, time, function);
    }
}

static void drop(World *world, JrRun *run)
{
    Stack *stack = world->full->stack;
    jr_ring_begin_run(&world->rings[run->thread], world->time);
    while (stack->depth)
        jr_ring_put(&world->rings[run->thread], JR_RING_ABANDON, stack->functions[--stack->depth],
                    0);
    end_run(world, run, JR_RUN_ABANDONED);
    write_record(world->full, world->time, (JrFields){JR_RECORD_DROP, 1, {run->stack}, {NULL}});
    run->life = 0;
}

static void play(World *world, uint64_t seed, size_t words)
{
    *world = (World){.full = writer_new(JR_MODE_TRACE)};
    write_functions(world->full);
    for (JrRing *ring = world->rings + 1; ring <= world->rings + THREADS; ring++) {
        uint64_t *memory = malloc(words * sizeof *memory);
        *ring = (JrRing){memory, memory + words, .words = memory};
    }
    for (size_t events = 0; events < EVENTS;) {
        uint32_t stack = 1 + (uint32_t)random_below(&seed, STACKS);
        JrRun *run = &world->runs[stack];
        if (!run->life)
            *run = (JrRun){.life = ++world->lives, .stack = stack};
        run->thread = stack <= THREADS ? stack : 1 + (uint32_t)random_below(&seed, THREADS);
        write_switch(world->full, world->time, run->thread, stack);
        jr_ring_begin_run(&world->rings[run->thread], world->time);
        for (uint64_t count = random_below(&seed, 60 * run->thread); count--; events++)
            random_event(world, &world->rings[run->thread], &seed);
        end_run(world, run, JR_RUN_SWITCHED);
        if (stack > THREADS && !random_below(&seed, 8))
            drop(world, run);
    }
    write_end(world->full, ++world->time);
}

static bool find_life(void *context, uint64_t life, JrOpenLife *found)
{
    const World *world = context;
    for (size_t i = 1; i <= STACKS; i++) {
        const Stack *stack = &world->full->stacks[i];
        *found = (JrOpenLife){world->runs[i].turn, stack->depth, stack->functions};
        if (world->runs[i].life == life)
            return true;
    }
    return false;
}

/* NULL if memory ran out. */
static const Reader *read_snapshot(World *world, Heap *heap)
{
    JrRing *rings[] = {&world->rings[1], &world->rings[2], &world->rings[3]};
    Writer *writer = writer_new(JR_MODE_RING);
    writer->encoder.hooks.list_frames = jr_rings_list_frames;
    write_functions(writer);
    bool encoded = jr_rings_encode(&(JrRingSet){&heap->allocator, rings, THREADS, find_life, world},
                                   &writer->encoder);
    assert_int_equal(heap->bytes, 0);
    write_end(writer, world->time);
    const Reader *reader = encoded ? read_bytes(writer->bytes, writer->size) : NULL;
    free(writer);
    return reader;
}

static void free_world(World *world)
{
    for (size_t i = 1; i <= THREADS; i++)
        free(world->rings[i].words);
    free(world->full);
}

/* Waiting is left out: the rings of other threads may reach back less far. */
static bool is_true_to(const Call *call, const Call *truth)
{
    if (!(call->flags & JR_CALL_INHERITED))
        return memcmp(call, truth, offsetof(Call, waited)) == 0;
    return call->address == truth->address && call->thread == truth->thread &&
           call->depth == truth->depth && call->end == truth->end && call->start >= truth->start &&
           call->total <= truth->total && call->self <= truth->self;
}

/* Gives how many of the full trace's calls the snapshot lacks, or has only in part. */
static size_t compare(uint64_t seed, size_t words)
{
    static Call truth[CALLS_MAX];
    World world;
    Heap heap;
    heap_init(&heap, 0);
    play(&world, seed, words);
    const Reader *reader = read_bytes(world.full->bytes, world.full->size);
    size_t count = reader->count;
    memcpy(truth, reader->calls, count * sizeof *truth);
    reader = read_snapshot(&world, &heap);
    assert_true(reader->complete && reader->count > 64);
    size_t whole = 0;
    for (const Call *call = reader->calls; call < reader->calls + reader->count; call++) {
        const Call *same = truth;
        while (same < truth + count && !is_true_to(call, same))
            same++;
        assert_true(same < truth + count);
        whole += !(call->flags & JR_CALL_INHERITED);
    }
    free_world(&world);
    assert_true(whole > 64);
    return count - whole;
}

static void large_rings_hold_the_full_trace(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 5; seed++)
        assert_int_equal(compare(seed, (size_t)4 * EVENTS), 0);
}

static void small_rings_hold_only_true_calls_at_their_true_depth(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++)
        assert_true(compare(seed, JR_RING_LEAST / sizeof(uint64_t) + seed) > 0);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    World world;
    play(&world, 1, 600);
    for (size_t fail_in = 1;; fail_in++) {
        Heap heap;
        heap_init(&heap, fail_in);
        bool encoded = read_snapshot(&world, &heap);
        assert_int_equal(encoded, heap.fail_in != 0);
        if (encoded)
            break;
    }
    free_world(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_rings_hold_the_full_trace),
        cmocka_unit_test(small_rings_hold_only_true_calls_at_their_true_depth),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
