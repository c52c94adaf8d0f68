/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pages of the map of cells. */
#include "jitreg/emitters/cells.h"

enum {
    PAGE = JR_CELLS_PAGE
};

static JrCell *page_in(const JrMap *pages, uint64_t key)
{
    return (JrCell *)(uintptr_t)jr_map_get(pages, key);
}

static void fill(JrCell *cells, size_t count, uint32_t writer)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = jr_cell(writer, 0);
}

static JrCell *unwritten_page(JrCells *map, uint32_t writer)
{
    if (!map->unwritten[JR_WRITER_FOREIGN][0])
        fill(map->unwritten[JR_WRITER_FOREIGN], PAGE, JR_WRITER_FOREIGN);
    return map->unwritten[map->is_full ? JR_WRITER_FOREIGN : writer];
}

static bool is_unwritten(const JrCells *map, const JrCell *cells)
{
    return cells == map->unwritten[JR_WRITER_NONE] || cells == map->unwritten[JR_WRITER_FOREIGN];
}

static void cache(JrCachedPage *pages, uint64_t number, JrCell *cells)
{
    pages[number % JR_CELLS_CACHE].last = number * PAGE + PAGE - 1;
    pages[number % JR_CELLS_CACHE].cells = cells;
}

static void uncache(JrCells *map, uint64_t first, uint64_t count)
{
    for (uint64_t i = 0; i < count && i < JR_CELLS_CACHE; i++) {
        size_t slot = (first + i) % JR_CELLS_CACHE;
        map->readable[slot].last = map->writable[slot].last = 0;
    }
}

static void become_full(JrCells *map)
{
    if (!map->is_full)
        uncache(map, 0, JR_CELLS_CACHE);
    map->is_full = true;
}

static void release(JrCells *map, JrCell *cells)
{
    if (!cells || is_unwritten(map, cells))
        return;
    jr_free(map->allocator, cells);
    map->page_count--;
}

/* Gives false, having released the page, if there is no memory to file it. */
static bool file(JrCells *map, JrMap *pages, uint64_t key, JrCell *cells)
{
    if (jr_map_put(pages, map->allocator, key, (uintptr_t)cells))
        return true;
    release(map, cells);
    become_full(map);
    return false;
}

/* `share` is left alone for a page that is the address's own. */
static JrCell *find(JrCells *map, uint64_t number, uint64_t *share)
{
    JrCell *cells = page_in(&map->own, number);
    if (cells)
        return cells;
    JrBacking backing = map->backing(number * PAGE);
    *share = backing.share;
    cells = backing.share ? page_in(&map->shared, backing.share) : NULL;
    return cells ? cells : unwritten_page(map, backing.writer);
}

/* NULL if there is no room for it. */
static JrCell *find_writable(JrCells *map, uint64_t number)
{
    uint64_t share = 0;
    JrCell *cells = find(map, number, &share);
    if (is_unwritten(map, cells)) {
        const JrCell *old = cells;
        cells = map->page_count < map->most_pages
                    ? map->allocator->allocate(map->allocator->context, PAGE * sizeof *cells)
                    : NULL;
        if (!cells) {
            become_full(map);
            return NULL;
        }
        map->page_count++;
        fill(cells, PAGE, jr_cell_writer(*old));
        if (!file(map, share ? &map->shared : &map->own, share ? share : number, cells))
            return NULL;
        /* Its other addresses are cached as unwritten. */
        if (share)
            uncache(map, 0, JR_CELLS_CACHE);
    }
    cache(map->readable, number, cells);
    cache(map->writable, number, cells);
    return cells;
}

static size_t part_in_page(uint64_t address, uint64_t size)
{
    size_t room = PAGE - address % PAGE;
    return size < room ? (size_t)size : room;
}

void jr_cells_read_slowly(JrCells *map, uint64_t address, size_t size, JrCell *cells)
{
    for (size_t part = 0; size; address += part, cells += part, size -= part) {
        uint64_t share = 0;
        JrCell *page = find(map, address / PAGE, &share);
        cache(map->readable, address / PAGE, page);
        part = part_in_page(address, size);
        jr_copy(cells, page + address % PAGE, part * sizeof *cells);
    }
}

void jr_cells_write_slowly(JrCells *map, uint64_t address, size_t size, const JrCell *cells)
{
    for (size_t part = 0; size; address += part, cells += part, size -= part) {
        JrCell *page = find_writable(map, address / PAGE);
        part = part_in_page(address, size);
        if (page)
            jr_copy(page + address % PAGE, cells, part * sizeof *cells);
    }
}

void jr_cells_disown(JrCells *map, uint64_t address, uint64_t size)
{
    for (size_t part = 0; size; address += part, size -= part) {
        part = part_in_page(address, size);
        if (part == PAGE && !map->backing(address).share) {
            jr_cells_forget(map, address, PAGE);
            file(map, &map->own, address / PAGE, unwritten_page(map, JR_WRITER_FOREIGN));
            continue;
        }
        JrCell *page = find_writable(map, address / PAGE);
        if (page)
            fill(page + address % PAGE, part, JR_WRITER_FOREIGN);
    }
}

/* Takes an own page out. Unless `distance` is 0, it comes back so many pages further on. */
static void take_page(JrCells *map, uint64_t number, uint64_t distance)
{
    JrCell *cells = (JrCell *)(uintptr_t)jr_map_remove(&map->own, number);
    if (cells && distance)
        file(map, &map->own, number + distance, cells);
    else
        release(map, cells);
}

static void take_pages(JrCells *map, uint64_t first, uint64_t count, uint64_t distance)
{
    uncache(map, first, count);
    if (distance || count < map->own.capacity / 4) {
        for (uint64_t i = 0; i < count; i++)
            take_page(map, first + i, distance);
        return;
    }
    /* A removal may shift another item into its slot. */
    for (size_t i = 0; i < map->own.capacity; i++) {
        while (map->own.slots[i].value && map->own.slots[i].key - first < count)
            take_page(map, map->own.slots[i].key, 0);
    }
}

static uint64_t pages_of(uint64_t size)
{
    return size / PAGE + (size % PAGE != 0);
}

void jr_cells_forget(JrCells *map, uint64_t start, uint64_t size)
{
    take_pages(map, start / PAGE, pages_of(size), 0);
}

void jr_cells_remap(JrCells *map, uint64_t from, uint64_t to, uint64_t size)
{
    jr_cells_forget(map, to, size);
    take_pages(map, from / PAGE, pages_of(size), to / PAGE - from / PAGE);
}

void jr_cells_free(JrCells *map)
{
    JrMap *both[] = {&map->own, &map->shared};
    for (size_t k = 0; k < JR_COUNT(both); k++) {
        for (size_t i = 0; i < both[k]->capacity; i++)
            release(map, (JrCell *)(uintptr_t)both[k]->slots[i].value);
        jr_map_free(both[k], map->allocator);
    }
    uncache(map, 0, JR_CELLS_CACHE);
}
