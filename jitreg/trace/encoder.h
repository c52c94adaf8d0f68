/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns events into the chunks of a trace. Its owner supplies the memory and does the writing.
 *
 * An operation's first byte is stored last, into zeros. So a chunk that lives in a shared mapping
 * holds whole operations at whatever moment the process is killed. */
#ifndef JITREG_TRACE_ENCODER_H
#define JITREG_TRACE_ENCODER_H

#include "jitreg/base/bytes.h"
#include "jitreg/trace/format.h"

/* The least room in which a chunk can end the recording. */
enum {
    JR_CHUNK_LEAST = 56
};

/* Where the next chunk goes. */
typedef struct {
    uint8_t *bytes; /* aligned to 8; NULL when nothing more can be written */
    size_t size;    /* up to JR_CHUNK_MAX */
    /* From the first room that says so, events are dropped and an END record gives this reason.
     * Facts go on, so that late names still arrive. */
    bool facts_only;
    JrEnd reason;
    uint64_t detail;
} JrRoom;

/* A stack as the encoder knows it. The owner keeps one for each, at a fixed address. */
typedef struct {
    uint32_t id;
    uint32_t keyed_until; /* 0 at first; one more than the last chunk that has its KEY */
} JrEncodedStack;

typedef struct {
    /* Takes a full chunk, still unsealed, of `size` bytes with its header; or NULL and 0 at the
     * start. Gives room for the next, which may be the same memory and should hold `needed` bytes.
     */
    JrRoom (*exchange)(void *context, const uint8_t *chunk, size_t size, size_t needed);
    /* Lists up to JR_KEY_FRAMES_MAX innermost frames as encoded so far, innermost first. Gives how
     * many, and sets the stack's whole depth. */
    size_t (*list_frames)(void *context, const JrEncodedStack *track, uint32_t *functions,
                          uint64_t *depth);
    void *context;
} JrEncoderHooks;

/* All zeros is a closed encoder, which drops everything. */
typedef struct {
    uint8_t *next;
    uint8_t *quick_end; /* the quick functions work while `next` is below it */
    uint64_t time;
    uint8_t *end;
    JrChunkHeader *chunk;
    uint32_t sequence; /* of the next chunk */
    uint32_t thread;
    JrEncodedStack *track; /* NULL while no thread runs */
    bool facts_only;
    uint8_t needs; /* of each chunk from now on */
    JrEncoderHooks hooks;
} JrEncoder;

/* A record's content: numbers, then texts. Texts are cut to JR_TEXT_MAX. */
typedef struct {
    JrRecordKind kind;
    size_t count;
    uint64_t numbers[9];
    const char *texts[2];
} JrFields;

/* Fills in the magic, version, size and checksum. */
void jr_file_header_seal(JrFileHeader *header);

/* Seals a chunk that `exchange` was given. Do it on a copy if the original must stay readable. */
void jr_chunk_seal(uint8_t *chunk, size_t size);

/* Each copies a chunk of `size` bytes to `to`, which has room for JR_CHUNK_MAX, and gives the size
 * of the copy, which has to be sealed. The first compresses the chunk if that pays. The second
 * undoes that, and gives 0 if it cannot. */
size_t jr_chunk_compress(uint8_t *to, const uint8_t *chunk, size_t size);
size_t jr_chunk_expand(uint8_t *to, const uint8_t *chunk, size_t size);

/* For a chunk of `size` bytes that could not be written: keeps as many of its operations as fit in
 * `most` bytes together with an END record, adds that, and gives the new size. The chunk must be
 * aligned, with room for `most`, which is at least JR_CHUNK_LEAST. It has to be sealed again. */
size_t jr_chunk_end(uint8_t *chunk, size_t size, size_t most, JrEnd reason, uint64_t detail);

/* A new file starts at sequence 0 and time 0. */
void jr_encoder_open(JrEncoder *encoder, const JrEncoderHooks *hooks, uint32_t sequence,
                     uint64_t time);

/* Hands over the last chunk. `sequence` and `time` stay, for a later open that continues the file.
 */
void jr_encoder_close(JrEncoder *encoder);

/* Call it before writing what a reader of a format older than `version` must not skip. It marks
 * this chunk and all later ones until the encoder is closed, so damage cannot hide the mark. */
void jr_encoder_require(JrEncoder *encoder, uint8_t version);

/* A time earlier than the last is raised to it. The first four need a running thread. */
void jr_encode_enter(JrEncoder *encoder, uint64_t time, uint32_t function);
void jr_encode_exit(JrEncoder *encoder, uint64_t time);
void jr_encode_jump(JrEncoder *encoder, uint64_t time, uint32_t function);
void jr_encode_inherit(JrEncoder *encoder, uint64_t time, uint32_t function);
void jr_encode_switch(JrEncoder *encoder, uint64_t time, uint32_t thread, JrEncodedStack *track);
void jr_encode_pause(JrEncoder *encoder, uint64_t time, JrPause reason, uint64_t syscall);

/* Forgets the current track, which may then be freed. */
void jr_encoder_leave_track(JrEncoder *encoder);

/* Pass time 0 for a fact that should not move the clock. */
void jr_encode_record(JrEncoder *encoder, uint64_t time, const JrFields *fields);

/* A record whose last field is bytes of any value, written as a text is and no more than one has.
 * It does not move the clock. */
void jr_encode_data(JrEncoder *encoder, const JrFields *fields, const uint8_t *data, size_t size);

static inline bool jr_encode_packed(JrEncoder *encoder, uint64_t time, uint64_t operation,
                                    size_t size)
{
    uint8_t *next = encoder->next;
    encoder->next = next + size;
    encoder->time = time;
    jr_store64(next, operation);
    return true;
}

/* The quick functions encode the common cases, and give false, having done nothing, for the rest.
 */
static inline bool jr_encode_enter_quickly(JrEncoder *encoder, uint64_t time, uint64_t function)
{
    uint64_t step = time - encoder->time;
    if (!JR_LIKELY(encoder->next < encoder->quick_end))
        return false;
    if (JR_LIKELY(step < 1 << JR_ENTER3_STEP_BITS) &&
        JR_LIKELY(function < 1 << JR_ENTER3_FUNCTION_BITS))
        return jr_encode_packed(encoder, time,
                                (((function << JR_ENTER3_STEP_BITS) + step) << JR_ENTER3_TAG_BITS) +
                                    JR_ENTER3_TAG,
                                JR_ENTER3_SIZE);
    return step < 1 << JR_ENTER5_STEP_BITS && function < 1 << JR_ENTER5_FUNCTION_BITS &&
           jr_encode_packed(encoder, time,
                            (((function << JR_ENTER5_STEP_BITS) + step) << JR_ENTER5_TAG_BITS) +
                                JR_ENTER5_TAG,
                            JR_ENTER5_SIZE);
}

static inline bool jr_encode_exit_quickly(JrEncoder *encoder, uint64_t time)
{
    uint64_t step = time - encoder->time;
    if (!JR_LIKELY(encoder->next < encoder->quick_end))
        return false;
    if (JR_LIKELY(step < 1 << JR_EXIT1_STEP_BITS))
        return jr_encode_packed(encoder, time, (step << JR_EXIT1_TAG_BITS) + JR_EXIT1_TAG,
                                JR_EXIT1_SIZE);
    return step < 1 << JR_EXIT2_STEP_BITS &&
           jr_encode_packed(encoder, time, (step << JR_EXIT2_TAG_BITS) + JR_EXIT2_TAG,
                            JR_EXIT2_SIZE);
}

/* The bytes of a varint of at most two, without a branch. */
static inline uint64_t jr_short_varint(uint64_t value)
{
    return value + (value & ~UINT64_C(0x7F)) + (uint64_t)(value > 0x7F) * 0x80;
}

static inline bool jr_encode_jump_quickly(JrEncoder *encoder, uint64_t time, uint64_t function)
{
    uint64_t step = time - encoder->time;
    if (!JR_LIKELY(encoder->next < encoder->quick_end) || !JR_LIKELY(step < 1 << 14) ||
        !JR_LIKELY(function < 1 << 21))
        return false;
    /* A third byte follows the first two as the second follows the first. */
    uint64_t id = (function & 0x7F) + (uint64_t)(function > 0x7F) * 0x80 +
                  (jr_short_varint(function >> 7) << 8);
    size_t before = 2 + (size_t)(step > 0x7F);
    return jr_encode_packed(encoder, time,
                            JR_OP_JUMP + (jr_short_varint(step) << 8) + (id << 8 * before),
                            before + 1 + (function > 0x7F) + (function > 0x3FFF));
}

#endif
