/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/callers/callers.h"

enum {
    CALLS_TRACES = 512 /* how far below a stack pointer a note shows that it was there before */
};

static bool calls_is_call(const JrNote *note)
{
    return note->kind == JR_NOTE_CALL || note->kind == JR_NOTE_JUMP || note->kind == JR_NOTE_SIGNAL;
}

/* The note of a call made with this stack pointer and return address. */
static bool calls_made(JrNotes *notes, uint64_t sp, uint64_t return_address, JrNote *note)
{
    uint64_t slot = sp - notes->link_size;
    return jr_notes_find(notes, slot, slot + 1, note) && calls_is_call(note) &&
           note->return_address == return_address;
}

bool jr_calls_resumes(JrNotes *notes, uint64_t sp, uint64_t target)
{
    JrNote note;
    return calls_made(notes, sp, target, &note);
}

void jr_calls_returned(JrNotes *notes, uint64_t sp, uint64_t pc)
{
    if (jr_calls_resumes(notes, sp, pc))
        jr_notes_put(notes, &(JrNote){.kind = JR_NOTE_PAST, .slot = sp - notes->link_size});
}

static bool calls_is_abandoned(const JrNote *note, uint64_t sp, uint64_t lr)
{
    return note->kind == JR_NOTE_CALL && note->slot == sp && note->return_address != lr;
}

void jr_calls_settle(JrNotes *notes, uint64_t sp, uint64_t lr)
{
    JrNote note;
    if (jr_notes_find(notes, sp, sp + 1, &note) && calls_is_abandoned(&note, sp, lr))
        jr_notes_put(notes, &(JrNote){.kind = JR_NOTE_PAST, .slot = sp});
}

void jr_calls_jumped(JrNotes *notes, const JrMemory *memory, const JrRegisters *from,
                     const JrRegisters *caller, bool is_shown)
{
    if (!caller || caller->sp - notes->link_size - from->sp > JR_CALLS_FRAME_MAX) {
        JrNote lost = {.kind = JR_NOTE_LOST, .slot = from->sp};
        if (!memory->read(memory->context, from->sp, &lost.return_address))
            lost.kind = JR_NOTE_EDGE;
        jr_notes_put(notes, &lost);
        return;
    }
    uint64_t slot = caller->sp - notes->link_size;
    jr_notes_wipe(notes, from->sp, slot);
    JrNote old;
    if (notes->has_signals && calls_made(notes, caller->sp, caller->pc, &old) &&
        old.kind == JR_NOTE_SIGNAL)
        return;
    JrNoteKind kind = is_shown && slot != from->sp ? JR_NOTE_JUMP : JR_NOTE_CALL;
    jr_notes_put(notes, &(JrNote){kind, slot, caller->pc, caller->fp, from});
}

void jr_calls_recorded(JrNotes *notes, uint64_t address, uint64_t fp, uint64_t return_address)
{
    JrNote note;
    uint64_t slot = address + 8;
    if (notes->link_size && calls_made(notes, slot + 8, return_address, &note) && note.fp == fp) {
        /* The record lies where the frame of the jump's origin was. */
        if (note.kind != JR_NOTE_JUMP)
            return;
        note.kind = JR_NOTE_CALL;
    } else {
        note = (JrNote){JR_NOTE_RECORD, slot, return_address, fp, NULL};
    }
    jr_notes_put(notes, &note);
}

void jr_calls_pivoted(JrNotes *notes, uint64_t old_sp, uint64_t sp)
{
    if (sp - old_sp <= JR_CALLS_NEAR)
        return;
    if (old_sp - sp <= JR_CALLS_NEAR) {
        jr_notes_wipe(notes, sp, old_sp);
        return;
    }
    JrNote note;
    if (sp > CALLS_TRACES && !jr_notes_find(notes, sp - CALLS_TRACES, sp + 1, &note))
        jr_notes_put(notes, &(JrNote){.kind = JR_NOTE_EDGE, .slot = sp + 8 - notes->link_size});
    jr_notes_put(notes, &(JrNote){.kind = JR_NOTE_PAST, .slot = old_sp - 8});
}

bool jr_calls_leave_signal(JrNotes *notes, JrRegisters *frame)
{
    JrNote note;
    if (!notes->has_signals || !calls_made(notes, frame->sp, frame->pc, &note) ||
        note.kind != JR_NOTE_SIGNAL)
        return false;
    *frame = *note.origin;
    return true;
}

static bool calls_word_is(const JrMemory *memory, uint64_t address, uint64_t expected)
{
    uint64_t word = 0;
    return memory->read(memory->context, address, &word) && word == expected;
}

/* Pushes wipe nothing, so a note counts only while its word is unchanged. A record counts only
 * while the frame pointer `fp` points at it. */
static bool calls_holds(const JrNotes *notes, const JrMemory *memory, const JrNote *note,
                        uint64_t fp)
{
    if (note->kind == JR_NOTE_PAST)
        return false;
    if (note->kind == JR_NOTE_EDGE || (calls_is_call(note) && !notes->link_size))
        return true;
    if (note->kind == JR_NOTE_RECORD &&
        (note->slot != fp + 8 || !calls_word_is(memory, fp, note->fp) ||
         !memory->is_code(memory->context, note->return_address)))
        return false;
    return calls_word_is(memory, note->slot, note->return_address);
}

/* A record often belongs to a call further up: adapters move return addresses, and prologues push
 * other things first. That call was made with the frame pointer that the record saved. */
static void calls_find_call_of(JrNotes *notes, const JrMemory *memory, JrNote *record,
                               uint64_t limit)
{
    JrNote note = *record;
    while (jr_notes_find(notes, note.slot + 1, limit, &note)) {
        bool holds = calls_holds(notes, memory, &note, record->fp);
        if (calls_is_call(&note) && note.fp == record->fp &&
            (holds || note.return_address == record->return_address)) {
            *record = note;
            return;
        }
        if (holds)
            return;
    }
}

bool jr_calls_step(JrNotes *notes, const JrMemory *memory, JrRegisters *frame, uint64_t limit)
{
    if (notes->failed || frame->sp >= limit)
        return false;
    if (limit - frame->sp > JR_CALLS_FRAME_MAX)
        limit = frame->sp + JR_CALLS_FRAME_MAX;
    /* With a link register, the note of a call lies at its caller's stack pointer. */
    uint64_t low = frame->sp + (!notes->link_size && !frame->is_exact);
    JrNote note;
    do {
        if (!jr_notes_find(notes, low, limit, &note))
            return false;
        low = note.slot + 1;
    } while (!calls_holds(notes, memory, &note, frame->fp) ||
             (!notes->link_size && calls_is_abandoned(&note, frame->sp, frame->lr)));

    if (note.kind == JR_NOTE_RECORD)
        calls_find_call_of(notes, memory, &note, limit);
    if (note.kind == JR_NOTE_LOST || note.kind == JR_NOTE_EDGE)
        return false;
    if (note.kind == JR_NOTE_JUMP && note.origin->sp >= frame->sp) {
        *frame = *note.origin;
        return true;
    }
    uint64_t above = note.kind == JR_NOTE_RECORD ? 8 : notes->link_size;
    *frame = (JrRegisters){.pc = note.return_address, .sp = note.slot + above, .fp = note.fp};
    return true;
}
