/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whatever a file holds, the player keeps its contract with the sink, and two halves of a run add
 * up to the whole. Each input is read as it is, and then with its checksums made right. */
#include <string.h>

#include "jitreg/trace/encoder.h"
#include "jitreg/trace/playing/player.h"
#include "jitreg/trace/values.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
    uint32_t depth;
    bool paused;
} Stack;

typedef struct {
    const JrFunctions *functions;
    Stack *stacks;
    size_t capacity;
    uint64_t time;
    uint64_t self; /* of single calls */
    uint64_t outermost;
} Checker;

static bool fetch(void *context, uint64_t offset, void *to, size_t size)
{
    memcpy(to, (const uint8_t *)context + offset, size);
    return true;
}

static Stack *check_moment(Checker *checker, const JrPlayedTrack *track, uint64_t time)
{
    assert(time >= checker->time && time <= JR_TIME_MAX);
    checker->time = time;
    bool room = JR_RESERVE(&fuzz_heap, checker->stacks, checker->capacity, track->index + 1U);
    assert(room);
    return &checker->stacks[track->index];
}

static void check_text(const char *text)
{
    for (; *text; text++)
        assert((uint8_t)*text >= ' ' && *text != 0x7F);
}

static void check_values(const JrValues *values, size_t most)
{
    assert(!values || (values->count && values->count <= most));
    for (size_t i = 0; values && i < values->count; i++) {
        const JrValue *value = &values->items[i];
        assert(value->type > JR_TYPE_VOID && value->type <= JR_TYPE_STR);
        assert(value->state <= JR_VALUE_BAD_POINTER && strlen(value->text) <= JR_STRING_MAX);
        assert(jr_values_agree(value, value));
    }
}

static void check_enter(void *context, const JrCall *call)
{
    Checker *checker = context;
    Stack *stack = check_moment(checker, call->track, call->sums ? checker->time : call->start);
    assert(call->depth == stack->depth && !stack->paused);
    stack->depth++;
    check_values(call->values, call->flags ? 0 : JR_ARGUMENTS_MAX);
    assert(call->function && call->function <= checker->functions->count);
    assert(*jr_function_name(checker->functions, call->function));
    check_text(jr_function_name(checker->functions, call->function));
    check_text(jr_function_object(checker->functions, call->function));
}

static void check_exit(void *context, const JrCall *call)
{
    Checker *checker = context;
    Stack *stack = check_moment(checker, call->track, call->sums ? checker->time : call->end);
    assert(call->depth + 1 == stack->depth && !stack->paused);
    stack->depth--;
    check_values(call->values, 1);
    if (call->sums)
        return;
    assert(call->self <= call->total && call->total + call->waited <= call->end - call->start);
    checker->self += call->self;
    checker->outermost += call->depth ? 0 : call->total;
}

static void check_event(void *context, const JrEvent *event)
{
    Stack *stack = check_moment(context, event->track, event->time);
    bool begins = event->kind == JR_EVENT_WAIT || event->kind == JR_EVENT_SUSPEND;
    if (begins || event->kind == JR_EVENT_WAKE || event->kind == JR_EVENT_RESUME) {
        assert(stack->paused != begins && event->since <= event->time);
        stack->paused = begins;
    }
    if (event->kind == JR_EVENT_MARK || event->kind == JR_EVENT_CODE ||
        event->kind == JR_EVENT_CHARGE)
        check_text(event->text);
}

/* Gives the running time of all single calls. */
static uint64_t play(JrTrace *trace, JrPlayOptions options, JrPlayed *played)
{
    Checker checker = {.functions = trace->functions};
    options.tells_charges = true;
    jr_play(trace, options, (JrSink){check_enter, check_exit, check_event, &checker}, played);
    for (size_t i = 0; i < checker.capacity; i++)
        assert(!checker.stacks[i].depth && !checker.stacks[i].paused);
    assert(checker.self == checker.outermost);
    free(checker.stacks);
    return checker.self;
}

static void read_file(uint8_t *bytes, size_t size, bool in_halves)
{
    JrFunctions functions = {.allocator = &fuzz_heap};
    JrTrace trace;
    if (jr_trace_open(&trace, (JrByteSource){fetch, bytes, size}, &functions) == JR_READ_OK) {
        JrPlayed played;
        uint64_t whole = play(&trace, JR_PLAY_ALL, &played);
        uint64_t middle = played.end_time / 2;
        if (in_halves) {
            uint64_t first =
                play(&trace, (JrPlayOptions){.to = middle, .split_lines = true}, &played);
            uint64_t second =
                play(&trace, (JrPlayOptions){.from = middle, .to = JR_TIME_MAX}, &played);
            assert(first + second == whole);
        }
    }
    jr_trace_close(&trace);
    jr_functions_free(&functions);
}

static void seal(uint8_t *bytes, size_t size)
{
    JrFileHeader header;
    memcpy(&header, bytes, sizeof header);
    jr_file_header_seal(&header);
    memcpy(bytes, &header, sizeof header);
    JrChunkHeader chunk;
    for (size_t at = sizeof header; at + sizeof chunk <= size; at += sizeof chunk + chunk.size) {
        memcpy(&chunk, bytes + at, sizeof chunk);
        if (chunk.size > size - at - sizeof chunk)
            chunk.size = (uint16_t)(size - at - sizeof chunk);
        memcpy(bytes + at, &chunk, sizeof chunk);
        size_t checked = at + offsetof(JrChunkHeader, sequence);
        jr_store32(bytes + at + offsetof(JrChunkHeader, checksum),
                   jr_trace_checksum(bytes + checked, at + sizeof chunk + chunk.size - checked));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *bytes = malloc(size ? size : 1);
    memcpy(bytes, data, size);
    read_file(bytes, size, false);
    if (size >= sizeof(JrFileHeader)) {
        seal(bytes, size);
        read_file(bytes, size, true);
    }
    free(bytes);
    return 0;
}
