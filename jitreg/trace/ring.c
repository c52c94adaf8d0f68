/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting events into a ring. */
#include "jitreg/trace/ring.h"

#include "jitreg/base/text.h"

#define STEP_MAX (UINT64_MAX >> JR_RING_STEP_SHIFT)

static void put_word(JrRing *ring, uint64_t word)
{
    if (ring->next == ring->end) {
        ring->next = ring->words;
        ring->laps++;
    }
    *ring->next++ = word;
}

void jr_ring_put(JrRing *ring, JrRingKind kind, uint32_t function, uint64_t time)
{
    uint64_t step = time > ring->time ? time - ring->time : 0;
    ring->time += step;
    for (; step > STEP_MAX; step -= STEP_MAX)
        put_word(ring, STEP_MAX << JR_RING_STEP_SHIFT | JR_RING_STEP);
    put_word(ring,
             step << JR_RING_STEP_SHIFT | (uint64_t)function << JR_RING_FUNCTION_SHIFT | kind);
}

static void put_bytes(JrRing *ring, const void *bytes, size_t size, size_t words)
{
    for (size_t i = 0; i < words * sizeof(uint64_t); i += sizeof(uint64_t)) {
        uint64_t word = 0;
        jr_copy(&word, (const char *)bytes + i, size - i < sizeof word ? size - i : sizeof word);
        put_word(ring, word);
    }
}

void jr_ring_put_record(JrRing *ring, uint64_t time, const JrFields *fields)
{
    const char *text = fields->texts[0] ? fields->texts[0] : "";
    size_t size = jr_text_cut(text, jr_length(text), JR_TEXT_MAX);
    size_t text_words = size / sizeof(uint64_t) + 1;
    size_t words = 1 + fields->count + text_words;
    if (words > (size_t)(ring->end - ring->words) / 2)
        return;
    jr_ring_put(ring, JR_RING_RECORD, (uint32_t)words, time);
    put_word(ring, (uint64_t)fields->count << 32 | fields->kind);
    for (size_t i = 0; i < fields->count; i++)
        put_word(ring, fields->numbers[i]);
    put_bytes(ring, text, size, text_words);
    jr_ring_put(ring, JR_RING_RECORD, (uint32_t)words, 0);
}

void jr_ring_begin_run(JrRing *ring, uint64_t time)
{
    ring->run_start = jr_ring_position(ring);
    ring->time = time;
}

void jr_ring_end_run(JrRing *ring, uint64_t time, const JrRun *run)
{
    jr_ring_put(ring, JR_RING_STEP, 0, time);
    JrRunRecord record = {ring->run_start, ring->time, *run};
    put_bytes(ring, &record, sizeof record, sizeof record / sizeof(uint64_t));
}
