/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/callers/notes.h"

static uint64_t notes_last_in_page(uint64_t slot)
{
    return slot | (JR_NOTES_PAGE - 1);
}

static void notes_remember(JrNotes *notes, uint64_t slot, JrNotesPage *page)
{
    size_t i = slot / JR_NOTES_PAGE % JR_NOTES_RECENT;
    notes->recent[i].last = notes_last_in_page(slot);
    notes->recent[i].page = page;
}

static JrNotesPage *notes_page(JrNotes *notes, uint64_t slot)
{
    JrNotesPage *page = jr_notes_recent(notes, slot);
    if (page)
        return page;
    page = (JrNotesPage *)(uintptr_t)jr_map_get(&notes->pages, notes_last_in_page(slot));
    if (page)
        notes_remember(notes, slot, page);
    return page;
}

static JrNotesPage *notes_make_page(JrNotes *notes, uint64_t slot)
{
    JrNotesPage *page = notes_page(notes, slot);
    if (page)
        return page;
    page = jr_alloc(notes->allocator, 1, sizeof *page);
    if (page &&
        jr_map_put(&notes->pages, notes->allocator, notes_last_in_page(slot), (uintptr_t)page))
        return page;
    jr_free(notes->allocator, page);
    return NULL;
}

static bool notes_have_origin(JrNoteKind kind)
{
    return kind == JR_NOTE_JUMP || kind == JR_NOTE_SIGNAL;
}

void jr_notes_put(JrNotes *notes, const JrNote *note)
{
    JrNotesPage *page = notes_make_page(notes, note->slot);
    bool has_origin = notes_have_origin(note->kind);
    if (page && has_origin && !page->origins)
        page->origins = jr_alloc(notes->allocator, JR_NOTES_WORDS, sizeof *page->origins);
    if (!page || (has_origin && !page->origins)) {
        notes->failed = true;
        return;
    }
    size_t i = jr_notes_word(note->slot);
    page->tags[i] = jr_notes_tag(note->kind, note->slot);
    page->words[i].return_address = note->return_address;
    page->words[i].fp = note->fp;
    if (has_origin)
        page->origins[i] = *note->origin;
    notes->has_signals |= note->kind == JR_NOTE_SIGNAL;
}

static JrNote notes_read(const JrNotesPage *page, uint64_t word)
{
    size_t i = word % JR_NOTES_WORDS;
    JrNoteKind kind = page->tags[i] % (1U << JR_NOTES_KIND_BITS);
    return (JrNote){
        .kind = kind,
        .slot = word * 8 + (page->tags[i] >> JR_NOTES_KIND_BITS),
        .return_address = page->words[i].return_address,
        .fp = page->words[i].fp,
        .origin = notes_have_origin(kind) ? &page->origins[i] : NULL,
    };
}

/* The end of the run of words that starts at `word` and stays within its page and below `end`. */
static uint64_t notes_run_end(uint64_t word, uint64_t end)
{
    uint64_t next_page = (word | (JR_NOTES_WORDS - 1)) + 1;
    return next_page < end ? next_page : end;
}

bool jr_notes_find(JrNotes *notes, uint64_t low, uint64_t high, JrNote *note)
{
    uint64_t end = high / 8 + (high % 8 != 0);
    for (uint64_t word = low / 8; word < end;) {
        const JrNotesPage *page = notes_page(notes, word * 8);
        uint64_t stop = notes_run_end(word, end);
        for (; page && word < stop; word++) {
            if (!page->tags[word % JR_NOTES_WORDS])
                continue;
            *note = notes_read(page, word);
            if (note->slot >= low && note->slot < high)
                return true;
        }
        word = stop;
    }
    return false;
}

void jr_notes_wipe(JrNotes *notes, uint64_t low, uint64_t high)
{
    for (uint64_t word = low / 8; word < high / 8;) {
        JrNotesPage *page = notes_page(notes, word * 8);
        uint64_t stop = notes_run_end(word, high / 8);
        if (page)
            jr_zero(&page->tags[word % JR_NOTES_WORDS], stop - word);
        word = stop;
    }
}

static void notes_free_page(JrNotes *notes, JrNotesPage *page)
{
    if (page)
        jr_free(notes->allocator, page->origins);
    jr_free(notes->allocator, page);
}

static bool notes_drop_page(JrNotes *notes, uint64_t last)
{
    JrNotesPage *page = (JrNotesPage *)(uintptr_t)jr_map_remove(&notes->pages, last);
    if (page)
        notes_remember(notes, last, NULL);
    notes_free_page(notes, page);
    return page != NULL;
}

void jr_notes_drop(JrNotes *notes, uint64_t low, uint64_t high)
{
    uint64_t first = low / JR_NOTES_PAGE + (low % JR_NOTES_PAGE != 0);
    uint64_t end = high / JR_NOTES_PAGE;
    if (first >= end) {
        jr_notes_wipe(notes, low, high);
        return;
    }
    jr_notes_wipe(notes, low, first * JR_NOTES_PAGE);
    jr_notes_wipe(notes, end * JR_NOTES_PAGE, high);
    if (end - first <= notes->pages.capacity) {
        for (uint64_t number = first; number < end; number++)
            notes_drop_page(notes, notes_last_in_page(number * JR_NOTES_PAGE));
        return;
    }
    /* Runtimes reserve and release terabytes. A removal may move another item into its place. */
    for (size_t i = 0; i < notes->pages.capacity;) {
        JrMapSlot item = notes->pages.slots[i];
        uint64_t number = item.key / JR_NOTES_PAGE;
        if (!(item.value && number >= first && number < end && notes_drop_page(notes, item.key)))
            i++;
    }
}

void jr_notes_free(JrNotes *notes)
{
    for (size_t i = 0; i < notes->pages.capacity; i++)
        notes_free_page(notes, (JrNotesPage *)(uintptr_t)notes->pages.slots[i].value);
    jr_map_free(&notes->pages, notes->allocator);
    jr_zero(notes->recent, sizeof notes->recent);
}
