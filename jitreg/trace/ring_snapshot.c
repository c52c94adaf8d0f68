/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns rings into a trace. Runs are taken newest first to find each stack's oldest known frames,
 * and then oldest first to encode them. */
#include "jitreg/trace/ring.h"

#include "jitreg/base/map.h"

enum {
    RUN_WORDS = sizeof(JrRunRecord) / sizeof(uint64_t)
};

typedef struct {
    JrEncodedStack track;
    uint64_t turns; /* its earlier runs that are still to be undone */
    bool is_shown;
    uint32_t *functions;
    size_t depth;
    size_t capacity;
} Life;

typedef struct {
    const JrRing *ring;
    JrRunRecord record; /* `start` becomes the first whole event that is left */
    uint64_t end;
    uint64_t start_time;
    Life *life; /* NULL if a later run of it was overwritten, so that its frames are unknown */
} Run;

typedef struct {
    const JrRingSet *set;
    Run *runs; /* newest first */
    size_t count;
    size_t capacity;
    JrMap lives;
    char text[JR_TEXT_MAX + sizeof(uint64_t)];
} Snapshot;

static uint64_t word_at(const JrRing *ring, uint64_t position)
{
    return ring->words[position % (uint64_t)(ring->end - ring->words)];
}

static JrRingKind kind_of(uint64_t word)
{
    return (JrRingKind)(word & ((1 << JR_RING_FUNCTION_SHIFT) - 1));
}

static uint32_t function_of(uint64_t word)
{
    return (uint32_t)(word >> JR_RING_FUNCTION_SHIFT) & (JR_FUNCTIONS_MAX - 1);
}

static void copy_words(void *to, const JrRing *ring, uint64_t position, size_t count)
{
    for (size_t i = 0; i < count; i++)
        jr_store64((uint8_t *)to + i * sizeof(uint64_t), word_at(ring, position + i));
}

/* The run that ends at `position`. Its ring is NULL if it was overwritten. */
static Run run_before(const JrRing *ring, uint64_t position)
{
    uint64_t size = (uint64_t)(ring->end - ring->words);
    uint64_t oldest = jr_ring_position(ring) > size ? jr_ring_position(ring) - size : 0;
    if (position < oldest + RUN_WORDS)
        return (Run){0};
    Run run = {.ring = ring, .end = position - RUN_WORDS};
    copy_words(&run.record, ring, run.end, RUN_WORDS);
    run.record.start = run.record.start < oldest ? oldest : run.record.start;
    return run;
}

/* The words of the event that ends at `position`. */
static uint64_t size_before(const JrRing *ring, uint64_t position)
{
    uint64_t word = word_at(ring, position - 1);
    return kind_of(word) == JR_RING_RECORD ? function_of(word) + 2 : 1;
}

uint64_t jr_ring_reach(const JrRing *ring)
{
    if (!ring->laps)
        return 0;
    Run oldest = run_before(ring, jr_ring_position(ring));
    for (Run run = oldest; run.ring; run = run_before(ring, run.record.start))
        oldest = run;
    uint64_t time = oldest.record.end_time;
    for (uint64_t at = oldest.end;
         at > oldest.record.start && size_before(ring, at) <= at - oldest.record.start;) {
        at -= size_before(ring, at);
        time -= word_at(ring, at) >> JR_RING_STEP_SHIFT;
    }
    return time;
}

static bool merge_runs(Snapshot *snapshot)
{
    const JrRingSet *set = snapshot->set;
    Run *heads = jr_alloc(set->allocator, set->count + 1, sizeof *heads);
    for (size_t i = 0; heads && i < set->count; i++)
        heads[i] = run_before(set->rings[i], jr_ring_position(set->rings[i]));
    bool has_room = heads;
    while (has_room) {
        Run *newest = NULL;
        for (Run *head = heads; head < heads + set->count; head++) {
            if (head->ring && (!newest || head->record.run.order > newest->record.run.order))
                newest = head;
        }
        if (!newest)
            break;
        has_room =
            JR_RESERVE(set->allocator, snapshot->runs, snapshot->capacity, snapshot->count + 1);
        if (has_room)
            snapshot->runs[snapshot->count++] = *newest;
        *newest = run_before(newest->ring, newest->record.start);
    }
    jr_free(set->allocator, heads);
    return has_room;
}

static bool push(const JrAllocator *allocator, Life *life, uint32_t function)
{
    if (!JR_RESERVE(allocator, life->functions, life->capacity, life->depth + 1))
        return false;
    life->functions[life->depth++] = function;
    return true;
}

/* A life whose frames are known just after this run, if it is new or its ending says them. */
static Life *find_life(Snapshot *snapshot, const JrRun *run)
{
    const JrRingSet *set = snapshot->set;
    Life *life = (Life *)(uintptr_t)jr_map_get(&snapshot->lives, run->life);
    if (life)
        return life;
    life = jr_alloc(set->allocator, 1, sizeof *life);
    if (!life || !jr_map_put(&snapshot->lives, set->allocator, run->life, (uintptr_t)life)) {
        jr_free(set->allocator, life);
        return NULL;
    }
    life->track.id = run->stack;
    JrOpenLife open = {0};
    if (run->ending == JR_RUN_ABANDONED)
        open.turns = run->turn + 1;
    else if (!set->find_life(set->context, run->life, &open))
        return life;
    life->turns = open.turns;
    for (size_t i = 0; i < open.depth; i++) {
        if (!push(set->allocator, life, open.functions[i]))
            return NULL;
    }
    return life;
}

static bool undo_run(Snapshot *snapshot, Run *run)
{
    Life *life = find_life(snapshot, &run->record.run);
    if (!life || life->turns != run->record.run.turn + 1)
        return life;
    run->start_time = run->record.end_time;
    uint64_t at = run->end;
    while (at > run->record.start) {
        uint64_t word = word_at(run->ring, at - 1);
        JrRingKind kind = kind_of(word);
        uint64_t size = size_before(run->ring, at);
        if (size > at - run->record.start)
            break;
        at -= size;
        run->start_time -= word_at(run->ring, at) >> JR_RING_STEP_SHIFT;
        if (kind == JR_RING_ENTER || kind == JR_RING_INHERIT)
            life->depth -= life->depth != 0;
        else if (kind <= JR_RING_ABANDON &&
                 !push(snapshot->set->allocator, life, function_of(word)))
            return false;
    }
    JrRunRecord whole;
    copy_words(&whole, run->ring, run->end, RUN_WORDS);
    life->turns = at == whole.start ? life->turns - 1 : 0;
    run->record.start = at;
    run->life = life;
    return true;
}

static void encode_record(Snapshot *snapshot, JrEncoder *encoder, uint64_t time, const Run *run,
                          uint64_t at)
{
    size_t words = function_of(word_at(run->ring, at));
    uint64_t head = word_at(run->ring, at + 1);
    JrFields fields = {(JrRecordKind)(uint32_t)head, head >> 32, .texts = {snapshot->text}};
    copy_words(fields.numbers, run->ring, at + 2, fields.count);
    copy_words(snapshot->text, run->ring, at + 2 + fields.count, words - 1 - fields.count);
    jr_encode_record(encoder, time, &fields);
}

/* The encoder may ask for the frames at any event, so each changes just after it. Undoing has been
 * through every depth, so there is room. */
static void encode_events(Snapshot *snapshot, JrEncoder *encoder, const Run *run)
{
    Life *life = run->life;
    uint64_t time = run->start_time;
    bool jumps = false;
    for (uint64_t at = run->record.start; at < run->end; at++) {
        uint64_t word = word_at(run->ring, at);
        JrRingKind kind = kind_of(word);
        time += word >> JR_RING_STEP_SHIFT;
        if (kind == JR_RING_RECORD) {
            encode_record(snapshot, encoder, time, run, at);
            at += function_of(word) + 1;
        } else if (kind == JR_RING_EXIT) {
            jr_encode_exit(encoder, time);
            life->depth--;
        } else if (kind == JR_RING_ENTER || kind == JR_RING_INHERIT) {
            (jumps                   ? jr_encode_jump
             : kind == JR_RING_ENTER ? jr_encode_enter
                                     : jr_encode_inherit)(encoder, time, function_of(word));
            life->depth -= jumps;
            life->functions[life->depth++] = function_of(word);
        }
        jumps = kind == JR_RING_JUMP;
    }
}

static void encode_run(Snapshot *snapshot, JrEncoder *encoder, const Run *run)
{
    const JrRun *about = &run->record.run;
    Life *life = run->life;
    size_t inherited = life->is_shown ? 0 : life->depth;
    life->depth -= inherited;
    life->is_shown = true;
    jr_encode_switch(encoder, run->start_time, about->thread, &life->track);
    for (; inherited--; life->depth++)
        jr_encode_inherit(encoder, run->start_time, life->functions[life->depth]);
    encode_events(snapshot, encoder, run);
    if (about->ending < JR_RUN_SWITCHED)
        jr_encode_pause(encoder, run->record.end_time, (JrPause)about->ending, about->syscall);
}

static void encode_runs(Snapshot *snapshot, JrEncoder *encoder)
{
    const Run *last = NULL;
    for (size_t i = snapshot->count; i--;) {
        const Run *run = &snapshot->runs[i];
        const JrRun *about = &run->record.run;
        if (!run->life)
            continue;
        bool has_stopped = last && about->stops != last->record.run.stops;
        if (about->ending == JR_RUN_ABANDONED) {
            if (run->life->is_shown && !has_stopped)
                jr_encode_record(encoder, run->start_time,
                                 &(JrFields){JR_RECORD_DROP, 1, {about->stack}, {NULL}});
            continue;
        }
        /* The time of runs that are lost must not go to the one before them. */
        if (last && !has_stopped && last->record.run.ending == JR_RUN_SWITCHED &&
            last->record.end_time < run->start_time)
            jr_encode_pause(encoder, last->record.end_time, JR_PAUSE_TURN, 0);
        if (has_stopped) {
            jr_encode_record(encoder, last->record.end_time, &(JrFields){.kind = JR_RECORD_STOP});
            jr_encode_record(encoder, run->start_time, &(JrFields){.kind = JR_RECORD_START});
        }
        encode_run(snapshot, encoder, run);
        last = run;
    }
}

bool jr_rings_encode(const JrRingSet *set, JrEncoder *encoder)
{
    Snapshot *snapshot = jr_alloc(set->allocator, 1, sizeof *snapshot);
    if (!snapshot)
        return false;
    snapshot->set = set;
    bool is_ready = merge_runs(snapshot);
    for (size_t i = 0; is_ready && i < snapshot->count; i++)
        is_ready = undo_run(snapshot, &snapshot->runs[i]);
    if (is_ready)
        encode_runs(snapshot, encoder);
    jr_encoder_leave_track(encoder);
    for (size_t i = 0; i < snapshot->lives.capacity; i++) {
        Life *life = (Life *)(uintptr_t)snapshot->lives.slots[i].value;
        jr_free(set->allocator, life ? life->functions : NULL);
        jr_free(set->allocator, life);
    }
    jr_map_free(&snapshot->lives, set->allocator);
    jr_free(set->allocator, snapshot->runs);
    jr_free(set->allocator, snapshot);
    return is_ready;
}

size_t jr_rings_list_frames(void *context, const JrEncodedStack *track, uint32_t *listed,
                            uint64_t *depth)
{
    (void)context;
    const Life *life = (const Life *)(const void *)track;
    size_t count = life->depth < JR_KEY_FRAMES_MAX ? life->depth : JR_KEY_FRAMES_MAX;
    for (size_t i = 0; i < count; i++)
        listed[i] = life->functions[life->depth - 1 - i];
    *depth = life->depth;
    return count;
}
