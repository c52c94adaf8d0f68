/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks frames against what really lies on the guest's stack. */
#include "jitreg/stack/shadow_evidence.h"

enum {
    WORD = sizeof(uint64_t),
    SEAL_WORDS = 16,  /* enough to reach the registers that the switch's callers have saved */
    LINK_WORDS = 64,  /* how far from either end of its frame a callee may save a link register */
    ENOUGH_CALLS = 4, /* so many are not all absent by a runtime's own doing */
};

/* Remembers one page, for as long as the guest does not run. */
typedef struct {
    const JrShadowListener *listener;
    uint64_t page;
    const uint8_t *bytes;
} Probe;

/* 0 if it cannot be read. */
static uint64_t word_at(Probe *probe, uint64_t address)
{
    uint64_t offset = address % JR_SHADOW_PAGE;
    if (address - offset != probe->page) {
        probe->page = address - offset;
        probe->bytes = probe->listener->page(probe->listener->context, probe->page);
    }
    return probe->bytes && offset <= JR_SHADOW_PAGE - WORD ? jr_load64(probe->bytes + offset) : 0;
}

static bool is_call(const JrFrame *frame)
{
    return frame->kind == JR_FRAME_CALLED && frame->return_address;
}

static bool is_present(const JrShadow *shadow, Probe *probe, const JrStack *stack,
                       const JrFrame *frame, uint64_t shift)
{
    uint64_t high = frame->base + shift;
    if (shadow->link_size)
        return word_at(probe, high - WORD) == frame->return_address;
    /* A function need not save its link register until it makes a call. */
    const JrFrame *callee = frame + 1;
    while (callee <= stack->top && !is_call(callee))
        callee++;
    if (callee > stack->top || callee->base >= frame->base)
        return true;
    uint64_t low = callee->base + shift;
    for (uint64_t i = 0; i < LINK_WORDS && i * WORD < high - low; i++) {
        if (word_at(probe, low + i * WORD) == frame->return_address ||
            word_at(probe, high - (i + 1) * WORD) == frame->return_address)
            return true;
    }
    return false;
}

const JrFrame *jr_evidence_first_absent(const JrShadow *shadow, const JrStack *stack,
                                        const JrFrame *frame, uint64_t shift)
{
    Probe probe = {&shadow->listener, 0, NULL};
    while (frame > stack->frames &&
           (!is_call(frame) || is_present(shadow, &probe, stack, frame, shift)))
        frame--;
    return frame < stack->frames ? stack->frames : frame;
}

bool jr_evidence_is_overwritten(const JrShadow *shadow, const JrStack *stack, const JrFrame *frame)
{
    Probe probe = {&shadow->listener, 0, NULL};
    unsigned absent = 0;
    for (; frame > stack->frames && absent < ENOUGH_CALLS; frame--) {
        if (is_call(frame) && is_present(shadow, &probe, stack, frame, 0))
            return false;
        absent += is_call(frame);
    }
    return absent;
}

uint64_t jr_evidence_seal(const JrShadow *shadow, uint64_t sp, uint64_t target)
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    Probe probe = {&shadow->listener, 0, NULL};
    uint64_t seal = sp * odd ^ target;
    for (uint64_t i = 0; i < SEAL_WORDS; i++)
        seal = (seal ^ seal >> 29) * odd + word_at(&probe, sp + i * WORD);
    return seal ? seal : 1;
}
