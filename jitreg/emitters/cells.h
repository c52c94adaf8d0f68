/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sparse map with one *cell* for each byte of the guest: who wrote it, and what they wrote.
 *
 * The value shows up a write that nobody saw, such as another process's. A page costs four times
 * its size once it is written. When memory or the limit runs out, further pages are all foreign. */
#ifndef JITREG_EMITTERS_CELLS_H
#define JITREG_EMITTERS_CELLS_H

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"

typedef uint32_t JrCell;

/* The cells of the first two hold no value. */
enum {
    JR_WRITER_NONE,    /* a constant or a local variable: whoever copies it is its writer */
    JR_WRITER_FOREIGN, /* the kernel, a file or another process */
    JR_WRITER_FIRST,
    JR_WRITER_LAST = (1 << 24) - 1,
};

enum {
    JR_CELLS_PAGE = 4096,
    JR_CELLS_CACHE = 4096,
};

static inline JrCell jr_cell(uint32_t writer, uint8_t value)
{
    return writer << 8 | value;
}

static inline uint32_t jr_cell_writer(JrCell cell)
{
    return cell >> 8;
}

/* Whether the cell has a writer that put this value there. */
static inline bool jr_cell_holds(JrCell cell, uint8_t value)
{
    return jr_cell_writer(cell) >= JR_WRITER_FIRST && (uint8_t)cell == value;
}

/* What lies behind a page. */
typedef struct {
    uint32_t writer; /* of bytes that have not been written: none, or foreign */
    uint64_t share;  /* pages with the same one, unless 0, are the same memory */
} JrBacking;

typedef struct {
    uint64_t last; /* the page's last address */
    JrCell *cells;
} JrCachedPage;

/* Set the first three members and zero the rest. */
typedef struct {
    const JrAllocator *allocator;
    /* Its answer for a page must stay the same until that is forgotten. */
    JrBacking (*backing)(uint64_t page_start);
    size_t most_pages;
    size_t page_count;
    bool is_full;
    JrMap own;    /* by page number */
    JrMap shared; /* by share; they outlast their mappings */
    JrCachedPage readable[JR_CELLS_CACHE];
    JrCachedPage writable[JR_CELLS_CACHE];
    JrCell unwritten[JR_WRITER_FIRST][JR_CELLS_PAGE];
} JrCells;

/* No range may wrap around. */
void jr_cells_read_slowly(JrCells *map, uint64_t address, size_t size, JrCell *cells);
void jr_cells_write_slowly(JrCells *map, uint64_t address, size_t size, const JrCell *cells);

/* Makes any number of bytes foreign. */
void jr_cells_disown(JrCells *map, uint64_t address, uint64_t size);

/* For whole pages that are mapped anew or unmapped. It takes time for the range's pages or for the
 * map's, whichever are fewer. */
void jr_cells_forget(JrCells *map, uint64_t start, uint64_t size);

/* For whole pages that mremap has moved. The ranges do not overlap. */
void jr_cells_remap(JrCells *map, uint64_t from, uint64_t to, uint64_t size);

void jr_cells_free(JrCells *map);

/* NULL unless the range lies within one page of the cache. */
static inline JrCell *jr_cells_cached(const JrCachedPage *cache, uint64_t address, size_t size)
{
    const JrCachedPage *page = &cache[address / JR_CELLS_PAGE % JR_CELLS_CACHE];
    return page->last == ((address + size - 1) | (JR_CELLS_PAGE - 1))
               ? page->cells + address % JR_CELLS_PAGE
               : NULL;
}

/* `size` is from 1 to a page's. */
static inline void jr_cells_read(JrCells *map, uint64_t address, size_t size, JrCell *cells)
{
    const JrCell *cached = jr_cells_cached(map->readable, address, size);
    if (JR_LIKELY(cached))
        jr_copy(cells, cached, size * sizeof *cells);
    else
        jr_cells_read_slowly(map, address, size, cells);
}

static inline void jr_cells_write(JrCells *map, uint64_t address, size_t size, const JrCell *cells)
{
    JrCell *cached = jr_cells_cached(map->writable, address, size);
    if (JR_LIKELY(cached))
        jr_copy(cached, cells, size * sizeof *cells);
    else
        jr_cells_write_slowly(map, address, size, cells);
}

#endif
