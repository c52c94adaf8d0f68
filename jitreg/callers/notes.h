/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Notes on words of the guest's stacks that say where a frame without unwind data came from.
 *
 * Notes are filed by address, so threads, fibres and longjmp need no care, and returns none either.
 * Instead, whoever makes room on a stack wipes the notes there. Between a frame's stack pointer and
 * its own note there is then no other that holds.
 *
 * A page of stack with notes costs 9 KB. When memory runs out, `failed` is set for good. */
#ifndef JITREG_CALLERS_NOTES_H
#define JITREG_CALLERS_NOTES_H

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"

typedef struct {
    uint64_t pc, sp, fp, lr;
    bool is_exact; /* `pc` is the frame's own instruction, not a return address */
} JrRegisters;

typedef enum {
    JR_NOTE_NONE,
    JR_NOTE_CALL,   /* a call was made: its slot is the caller's stack pointer, less the link */
    JR_NOTE_JUMP,   /* a call whose callee, the origin, kept its frame and jumped on */
    JR_NOTE_SIGNAL, /* like a call, of a handler; the origin was interrupted */
    JR_NOTE_RECORD, /* the upper word of a frame record that no call accounts for */
    JR_NOTE_LOST,   /* the caller is unknown, for as long as the word is `return_address` */
    JR_NOTE_EDGE,   /* the stack begins here */
    JR_NOTE_PAST    /* only says that this stack has been in use here */
} JrNoteKind;

typedef struct {
    JrNoteKind kind;
    uint64_t slot;
    uint64_t return_address;
    uint64_t fp;               /* the caller's */
    const JrRegisters *origin; /* JUMP and SIGNAL only; valid until notes are dropped */
} JrNote;

enum {
    JR_NOTES_PAGE = 4096,
    JR_NOTES_WORDS = JR_NOTES_PAGE / 8,
    JR_NOTES_RECENT = 256,
    JR_NOTES_KIND_BITS = 3
};

typedef struct {
    uint8_t tags[JR_NOTES_WORDS]; /* the kind, and above it the slot's lowest bits */
    struct {
        uint64_t return_address, fp;
    } words[JR_NOTES_WORDS];
    JrRegisters *origins; /* one for each word, or NULL */
} JrNotesPage;

/* Ready for use when zero but for the first two fields. */
typedef struct {
    const JrAllocator *allocator;
    uint64_t link_size; /* the bytes that a call pushes: 8, or 0 with a link register */
    bool failed;
    bool has_signals;
    JrMap pages;
    struct {
        uint64_t last; /* the page's last address, so that 0 is no page */
        JrNotesPage *page;
    } recent[JR_NOTES_RECENT];
} JrNotes;

/* Replaces whatever note the slot had. */
void jr_notes_put(JrNotes *notes, const JrNote *note);

/* Finds the lowest note whose slot lies in [low, high), in time linear in the distance. */
bool jr_notes_find(JrNotes *notes, uint64_t low, uint64_t high, JrNote *note);

/* Removes the notes in [low, high). Dropping also frees the pages that lie wholly within. */
void jr_notes_wipe(JrNotes *notes, uint64_t low, uint64_t high);
void jr_notes_drop(JrNotes *notes, uint64_t low, uint64_t high);

void jr_notes_free(JrNotes *notes);

/* ---- The same for the hot paths, which give false or NULL where the above must be used ---- */

static inline size_t jr_notes_word(uint64_t slot)
{
    return slot / 8 % JR_NOTES_WORDS;
}

static inline uint8_t jr_notes_tag(JrNoteKind kind, uint64_t slot)
{
    return (uint8_t)(kind | slot % 8 << JR_NOTES_KIND_BITS);
}

static inline JrNotesPage *jr_notes_recent(const JrNotes *notes, uint64_t slot)
{
    size_t i = slot / JR_NOTES_PAGE % JR_NOTES_RECENT;
    return notes->recent[i].last == (slot | (JR_NOTES_PAGE - 1)) ? notes->recent[i].page : NULL;
}

static inline bool jr_notes_quick_call(JrNotes *notes, uint64_t slot, uint64_t return_address,
                                       uint64_t fp)
{
    JrNotesPage *page = jr_notes_recent(notes, slot);
    if (!page)
        return false;
    size_t i = jr_notes_word(slot);
    page->tags[i] = jr_notes_tag(JR_NOTE_CALL, slot);
    page->words[i].return_address = return_address;
    page->words[i].fp = fp;
    return true;
}

/* Whether the slot's note is of just this call. */
static inline bool jr_notes_quick_has(const JrNotes *notes, uint64_t slot, uint64_t return_address,
                                      uint64_t fp)
{
    const JrNotesPage *page = jr_notes_recent(notes, slot);
    size_t i = jr_notes_word(slot);
    return page && page->tags[i] == jr_notes_tag(JR_NOTE_CALL, slot) &&
           page->words[i].return_address == return_address && page->words[i].fp == fp;
}

static inline void jr_notes_zero_ends(uint8_t *tags, size_t count, size_t width)
{
    jr_zero(tags, width);
    jr_zero(tags + count - width, width);
}

static inline bool jr_notes_quick_wipe(JrNotes *notes, uint64_t low, uint64_t high)
{
    JrNotesPage *page = jr_notes_recent(notes, low);
    size_t first = jr_notes_word(low);
    uint64_t count = high / 8 - low / 8;
    if (!page || count > 32 || first + count > JR_NOTES_WORDS)
        return false;
    /* Two stores that overlap. A mask would load the tag just stored, and stall. */
    uint8_t *tags = &page->tags[first];
    if (count >= 16)
        jr_notes_zero_ends(tags, count, 16);
    else if (count >= 8)
        jr_notes_zero_ends(tags, count, 8);
    else if (count >= 4)
        jr_notes_zero_ends(tags, count, 4);
    else if (count >= 2)
        jr_notes_zero_ends(tags, count, 2);
    else if (count == 1)
        tags[0] = 0;
    return true;
}

#endif
