/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One thread's basic-block vectors, and their file in SimPoint's format. */
#include "jitreg/tool/vectors.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/glue.h"
#include "jitreg/tool/blocks.h"
#include "jitreg/tool/options.h"

/* SimPoint reads lines of less than 1 MiB. This leaves room for two more entries. */
enum {
    LINE_MOST = (1 << 20) - 128
};

Vectors *vectors_new(UInt thread, const HChar *path)
{
    Vectors *vectors = VG_(malloc)("jitreg.vectors", sizeof *vectors + VG_(strlen)(path) + 16);
    HChar *own_path = (HChar *)(vectors + 1);
    if (thread == 1)
        VG_(strcpy)(own_path, path);
    else
        VG_(sprintf)(own_path, "%s.%u", path, thread);
    *vectors = (Vectors){thread, .left = options.interval_size, .file = {.path = own_path}};
    return vectors;
}

void vectors_free(Vectors *vectors)
{
    jr_free(&jr_core_allocator, vectors->counts);
    VG_(free)(vectors);
}

void vectors_grow(Vectors *vectors)
{
    Bool grown = JR_RESERVE(&jr_core_allocator, vectors->counts, vectors->capacity, blocks_count());
    tl_assert(grown);
}

static void write_vector(const Vectors *vectors, TextFile *file)
{
    UInt length = text_file_print(file, "T");
    ULong rest = 0;
    for (UInt block = 0; block < vectors->capacity; block++) {
        UInt count = vectors->counts[block];
        if (count && length < LINE_MOST)
            length += text_file_print(file, ":%llu:%u ", blocks_id(block), count);
        else
            rest += count;
    }
    if (rest)
        text_file_print(file, ":%llu:%llu ", blocks_id(BLOCKS_REST), rest);
    text_file_print(file, "\n");
}

void vectors_end_interval(Vectors *vectors, UInt block)
{
    while (vectors->left <= 0) {
        UInt over = (UInt)-vectors->left;
        vectors->counts[block] -= over;
        write_vector(vectors, &vectors->file);
        jr_zero(vectors->counts, vectors->capacity * sizeof *vectors->counts);
        vectors->counts[block] = over;
        vectors->left += options.interval_size;
        vectors->intervals++;
    }
    text_file_flush(&vectors->file);
}

ULong vectors_total(const Vectors *vectors)
{
    return (vectors->intervals + 1) * options.interval_size - (ULong)vectors->left;
}

void vectors_write_ending(const Vectors *vectors)
{
    TextFile file = vectors->file;
    Bool has_partial = vectors->left < options.interval_size;
    if (!vectors_total(vectors))
        return;
    if (has_partial)
        write_vector(vectors, &file);
    text_file_print(&file,
                    "\n# Thread %u\n#   Total intervals: %llu (Interval Size %u)\n"
                    "#   Total instructions: %llu\n",
                    vectors->thread, vectors->intervals + has_partial, options.interval_size,
                    vectors_total(vectors));
    text_file_flush(&file);
}
