/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One thread's basic-block vectors, and their file in SimPoint's format. */
#include "jitreg/tool/modes/bbv_vectors.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/modes/bbv_blocks.h"

/* SimPoint reads lines of less than 1 MiB. This leaves room for two more entries. */
enum {
    LINE_MOST = (1 << 20) - 128
};

Vectors *vectors_new(UInt thread, UInt interval_size, const Output *output, File *first)
{
    Vectors *vectors = VG_(malloc)("jitreg.vectors", sizeof *vectors);
    File *file = thread == 1 ? first : VG_(calloc)("jitreg.vectors", 1, sizeof *file);
    *vectors = (Vectors){thread,           interval_size,  .left = interval_size,
                         .output = output, .first = first, .text = {.file = file}};
    return vectors;
}

/* A thread's file is claimed with its first text, as an empty one would look unused. */
static void begin_text(Vectors *vectors)
{
    if (vectors->text.file->path || !vectors->first->path)
        return;
    Int error =
        output_claim_numbered(vectors->output, vectors->first, vectors->thread, vectors->text.file);
    if (error)
        text_fail(&vectors->text, error);
}

static void end_text(const Vectors *vectors, Text *text)
{
    text_flush(text);
    if (vectors->thread != 1)
        file_close(text->file);
}

void vectors_free(Vectors *vectors)
{
    if (vectors->thread != 1) {
        file_release(vectors->text.file);
        VG_(free)(vectors->text.file);
    }
    jr_free(&jr_core_allocator, vectors->counts);
    VG_(free)(vectors);
}

void vectors_grow(Vectors *vectors)
{
    Bool grown = JR_RESERVE(&jr_core_allocator, vectors->counts, vectors->capacity, blocks_count());
    tl_assert(grown);
}

static void write_vector(const Vectors *vectors, Text *text)
{
    UInt length = text_print(text, "T");
    ULong rest = 0;
    for (UInt block = 0; block < vectors->capacity; block++) {
        UInt count = vectors->counts[block];
        if (count && length < LINE_MOST)
            length += text_print(text, ":%llu:%u ", blocks_id(block), count);
        else
            rest += count;
    }
    if (rest)
        text_print(text, ":%llu:%llu ", blocks_id(BLOCKS_REST), rest);
    text_print(text, "\n");
}

void vectors_end_interval(Vectors *vectors, UInt block)
{
    begin_text(vectors);
    while (vectors->left <= 0) {
        UInt over = (UInt)-vectors->left;
        vectors->counts[block] -= over;
        write_vector(vectors, &vectors->text);
        jr_zero(vectors->counts, vectors->capacity * sizeof *vectors->counts);
        vectors->counts[block] = over;
        vectors->left += vectors->interval_size;
        vectors->intervals++;
    }
    end_text(vectors, &vectors->text);
}

ULong vectors_total(const Vectors *vectors)
{
    return (vectors->intervals + 1) * vectors->interval_size - (ULong)vectors->left;
}

void vectors_write_snapshot(Vectors *vectors, const HChar *label)
{
    begin_text(vectors);
    text_print(&vectors->text, "# Snapshot %s: %llu instructions\n", label, vectors_total(vectors));
    end_text(vectors, &vectors->text);
}

void vectors_write_ending(Vectors *vectors)
{
    Bool has_partial = vectors->left < vectors->interval_size;
    if (!vectors_total(vectors))
        return;
    begin_text(vectors);
    Text text = vectors->text;
    if (has_partial)
        write_vector(vectors, &text);
    text_print(&text,
               "\n# Thread %u\n#   Total intervals: %llu (Interval Size %u)\n"
               "#   Total instructions: %llu\n",
               vectors->thread, vectors->intervals + has_partial, vectors->interval_size,
               vectors_total(vectors));
    end_text(vectors, &text);
}
