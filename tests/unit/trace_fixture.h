/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a trace into memory with the real encoder, and plays one into a sink that checks the
 * player's contract and keeps what it hears. */
#ifndef TESTS_UNIT_TRACE_FIXTURE_H
#define TESTS_UNIT_TRACE_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "jitreg/trace/encoder.h"
#include "jitreg/trace/playing/player.h"

enum {
    STACKS = 6, /* numbered from 1 */
    FRAMES_MAX = 400,
    CALLS_MAX = 1 << 15,
    CHUNKS_MAX = 1 << 10,
    ROOM = 3072,
};

typedef struct {
    uint64_t address; /* tells the function, as the reader numbers them in its own way */
    uint64_t thread, depth, flags, start, end, total, self, waited;
} Call;

typedef struct {
    JrEncodedStack track;
    uint32_t functions[FRAMES_MAX];
    uint32_t depth;
} Stack;

typedef struct {
    JrEncoder encoder;
    Stack stacks[STACKS + 1];
    Stack *stack;
    uint64_t room[ROOM / sizeof(uint64_t)];
    uint8_t bytes[CHUNKS_MAX * ROOM];
    size_t size;
    size_t offsets[CHUNKS_MAX + 1]; /* of each chunk, and of the end */
    size_t chunks;
} Writer;

static inline JrRoom writer_exchange(void *context, const uint8_t *chunk, size_t size,
                                     size_t needed)
{
    Writer *writer = context;
    assert_true(needed <= ROOM && writer->chunks < CHUNKS_MAX);
    if (chunk) {
        memcpy(writer->bytes + writer->size, chunk, size);
        jr_chunk_seal(writer->bytes + writer->size, size);
        writer->offsets[++writer->chunks] = writer->size += size;
    }
    return (JrRoom){.bytes = (uint8_t *)writer->room, .size = ROOM};
}

static inline size_t writer_list_frames(void *context, const JrEncodedStack *track,
                                        uint32_t *functions, uint64_t *depth)
{
    (void)context;
    const Stack *stack = (const Stack *)track;
    size_t count = 0;
    for (; count < stack->depth && count < JR_KEY_FRAMES_MAX; count++)
        functions[count] = stack->functions[stack->depth - 1 - count];
    *depth = stack->depth;
    return count;
}

/* To be freed. */
static inline Writer *writer_new(JrMode mode)
{
    Writer *writer = calloc(1, sizeof *writer);
    JrFileHeader header = {.mode = (uint8_t)mode, .clock = JR_CLOCK_INSTR, .pid = 42};
    jr_file_header_seal(&header);
    memcpy(writer->bytes, &header, sizeof header);
    writer->offsets[0] = writer->size = sizeof header;
    for (uint32_t i = 1; i <= STACKS; i++)
        writer->stacks[i].track.id = i;
    JrEncoderHooks hooks = {writer_exchange, writer_list_frames, writer};
    jr_encoder_open(&writer->encoder, &hooks, 0, 0);
    return writer;
}

/* The offset that the next operation will have. */
static inline size_t writer_offset(const Writer *writer)
{
    return writer->size + (size_t)(writer->encoder.next - (const uint8_t *)writer->room);
}

static inline void write_record(Writer *writer, uint64_t time, JrFields fields)
{
    jr_encode_record(&writer->encoder, time, &fields);
}

static inline void write_function(Writer *writer, uint32_t id, uint32_t flags, const char *name)
{
    write_record(writer, 0, (JrFields){JR_RECORD_FUNCTION, 6, {id, flags, id}, {name}});
}

static inline void write_switch(Writer *writer, uint64_t time, uint32_t thread, uint32_t stack)
{
    writer->stack = &writer->stacks[stack];
    jr_encode_switch(&writer->encoder, time, thread, &writer->stack->track);
}

static inline void write_enter(Writer *writer, uint64_t time, uint32_t function)
{
    jr_encode_enter(&writer->encoder, time, function);
    writer->stack->functions[writer->stack->depth++] = function;
}

static inline void write_exit(Writer *writer, uint64_t time)
{
    jr_encode_exit(&writer->encoder, time);
    writer->stack->depth--;
}

static inline void write_jump(Writer *writer, uint64_t time, uint32_t function)
{
    jr_encode_jump(&writer->encoder, time, function);
    writer->stack->functions[writer->stack->depth - 1] = function;
}

static inline void write_end(Writer *writer, uint64_t time)
{
    write_record(writer, time, (JrFields){JR_RECORD_END, 2, {JR_END_EXIT}, {NULL}});
    jr_encoder_close(&writer->encoder);
}

typedef struct {
    JrReadStatus status;
    bool complete;
    JrDamage damage;
    Call calls[CALLS_MAX]; /* in the order of their exits */
    size_t count;
    /* Its beginning, as in "f( g( )total/self !mark )total/self"; ^ is inherited, $ is cut. */
    char story[1024];

    size_t fail_in; /* the allocation that fails, counting from 1; 0 for none */
    const uint8_t *bytes;
    size_t size;
    JrFunctions functions;
    uint32_t depths[CALLS_MAX]; /* by track */
    size_t open;
    uint64_t time;
} Reader;

static inline void *reader_allocate(void *context, size_t size)
{
    Reader *reader = context;
    return reader->fail_in && --reader->fail_in == 0 ? NULL : malloc(size);
}

static inline void reader_release(void *context, void *block)
{
    (void)context;
    free(block);
}

static inline bool reader_fetch(void *context, uint64_t offset, void *to, size_t size)
{
    const Reader *reader = context;
    assert_true(offset + size <= reader->size);
    memcpy(to, reader->bytes + offset, size);
    return true;
}

__attribute__((format(printf, 3, 4))) static inline void reader_note(Reader *reader, uint64_t time,
                                                                     const char *format, ...)
{
    assert_true(time >= reader->time);
    reader->time = time;
    if (reader->story[sizeof reader->story - 2])
        return;
    size_t size = strlen(reader->story);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->story + size, sizeof reader->story - size, format + !size, arguments);
    va_end(arguments);
}

static inline void reader_enter(void *context, const JrCall *call)
{
    Reader *reader = context;
    assert_true(call->track->index < CALLS_MAX);
    assert_int_equal(call->depth, reader->depths[call->track->index]++);
    reader->open++;
    reader_note(reader, call->sums ? reader->time : call->start, " %s%s(",
                call->flags & JR_CALL_INHERITED ? "^" : "",
                jr_function_name(&reader->functions, call->function));
}

static inline void reader_exit(void *context, const JrCall *call)
{
    Reader *reader = context;
    assert_int_equal(call->depth, --reader->depths[call->track->index]);
    assert_true(call->sums || call->self <= call->total);
    assert_true(call->sums || call->total + call->waited <= call->end - call->start);
    reader->open--;
    reader_note(reader, call->sums ? reader->time : call->end, " )%zu/%zu%s", call->total,
                call->self, call->flags & JR_CALL_CUT ? "$" : "");
    assert_true(reader->count < CALLS_MAX);
    uint64_t address = reader->functions.items[call->function].address;
    reader->calls[reader->count++] =
        (Call){address,   call->track->thread, call->depth, call->flags, call->start,
               call->end, call->total,         call->self,  call->waited};
}

static inline void reader_event(void *context, const JrEvent *event)
{
    Reader *reader = context;
    if (event->kind == JR_EVENT_MARK || event->kind == JR_EVENT_GAP)
        reader_note(reader, event->time, " !%s", event->text ? event->text : "gap");
}

/* The result lasts until the next call. */
static inline const Reader *read_with(const uint8_t *bytes, size_t size, JrPlayOptions options,
                                      size_t fail_in)
{
    static Reader reader;
    static const JrAllocator allocator = {reader_allocate, reader_release, &reader};
    reader.fail_in = fail_in;
    reader.bytes = bytes;
    reader.size = size;
    reader.count = reader.time = 0;
    memset(reader.story, 0, sizeof reader.story);
    reader.functions = (JrFunctions){.allocator = &allocator};
    JrTrace trace;
    JrPlayed played;
    JrSink sink = {reader_enter, reader_exit, reader_event, &reader};
    reader.status =
        jr_trace_open(&trace, (JrByteSource){reader_fetch, &reader, size}, &reader.functions);
    if (reader.status == JR_READ_OK)
        reader.status = jr_play(&trace, options, sink, &played);
    assert_int_equal(reader.open, 0);
    reader.complete = jr_trace_is_complete(&trace);
    reader.damage = trace.damage;
    jr_trace_close(&trace);
    jr_functions_free(&reader.functions);
    return &reader;
}

static inline const Reader *read_bytes(const uint8_t *bytes, size_t size)
{
    return read_with(bytes, size, JR_PLAY_ALL, 0);
}

#endif
