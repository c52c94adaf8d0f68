/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arrows to one row are drawn as one bundle. The heaviest bundles that fit are chosen first,
 * and only then given lanes, so that weight decides what is drawn and length decides where. */
#include "jitreg/cli/code/arrows.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/console/heap.h"

enum {
    MOST_BUNDLES = 1000, /* that are tried, each in time linear in its length */
};

typedef struct {
    const JrArrow *arrows;
    size_t count;
    size_t top;
    size_t bottom;
    uint64_t weight;
    unsigned lane; /* from 1, next to the code; 0 if it is left out */
} Bundle;

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_target(const void *a, const void *b)
{
    return order(((const JrArrow *)a)->to, ((const JrArrow *)b)->to);
}

static int shortest_first(const void *first, const void *second)
{
    const Bundle *a = first;
    const Bundle *b = second;
    int result = order(a->bottom - a->top, b->bottom - b->top);
    return result ? result : order(a->arrows->to, b->arrows->to);
}

static int heaviest_first(const void *a, const void *b)
{
    int result = order(((const Bundle *)b)->weight, ((const Bundle *)a)->weight);
    return result ? result : shortest_first(a, b);
}

static size_t gather(Bundle *bundles, JrArrow *arrows, size_t count)
{
    size_t made = 0;
    if (count)
        qsort(arrows, count, sizeof *arrows, by_target);
    for (const JrArrow *arrow = arrows; arrow < arrows + count; arrow++) {
        if (!made || bundles[made - 1].arrows->to != arrow->to)
            bundles[made++] = (Bundle){.arrows = arrow, .top = arrow->to, .bottom = arrow->to};
        Bundle *bundle = &bundles[made - 1];
        bundle->count++;
        bundle->top = MIN(bundle->top, arrow->from);
        bundle->bottom = MAX(bundle->bottom, arrow->from);
        bundle->weight += arrow->weight;
    }
    return made;
}

/* Gives each the innermost lane that is free all along it. False if any got none. */
static bool assign_lanes(Bundle *bundles, size_t count, size_t rows)
{
    bool all = true;
    uint8_t *taken = jr_alloc(&jr_heap, rows + 1, 1); /* a bit for each lane */
    for (Bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        unsigned busy = 0;
        for (size_t row = bundle->top; row <= bundle->bottom; row++)
            busy |= taken[row];
        unsigned lane = (unsigned)__builtin_ctz(~busy) + 1;
        bundle->lane = lane <= JR_ARROW_LANES ? lane : 0;
        all &= bundle->lane != 0;
        for (size_t row = bundle->top; bundle->lane && row <= bundle->bottom; row++)
            taken[row] |= 1U << (lane - 1);
    }
    free(taken);
    return all;
}

/* Moves those that get a lane to the front, and gives their number. */
static size_t choose(Bundle *bundles, size_t count, size_t rows)
{
    size_t chosen = 0;
    qsort(bundles, count, sizeof *bundles, heaviest_first);
    assign_lanes(bundles, MIN(count, MOST_BUNDLES), rows);
    for (size_t i = 0; i < count; i++)
        if (bundles[i].lane)
            bundles[chosen++] = bundles[i];
    qsort(bundles, chosen, sizeof *bundles, shortest_first);
    if (!assign_lanes(bundles, chosen, rows)) {
        qsort(bundles, chosen, sizeof *bundles, heaviest_first);
        assign_lanes(bundles, chosen, rows);
    }
    return chosen;
}

/* A line that crosses a lane passes behind it. */
static void draw_end(JrGutter *gutters, const Bundle *bundle, size_t row, unsigned lanes)
{
    char *at = &gutters[row].text[lanes - bundle->lane];
    *at = row == bundle->top ? ',' : row == bundle->bottom ? '`' : '+';
    while (*++at)
        if (*at == ' ')
            *at = '-';
}

JrGutter *jr_arrows_draw(JrArrow *arrows, size_t count, size_t rows)
{
    JrGutter *gutters = jr_alloc(&jr_heap, rows + 1, sizeof *gutters);
    Bundle *bundles = jr_alloc(&jr_heap, count + 1, sizeof *bundles);
    const Bundle *end = bundles + choose(bundles, gather(bundles, arrows, count), rows);
    unsigned lanes = 0;
    for (const Bundle *bundle = bundles; bundle < end; bundle++)
        lanes = MAX(lanes, bundle->lane);
    for (size_t row = 0; lanes && row < rows; row++)
        memset(gutters[row].text, ' ', lanes + 1);
    for (const Bundle *bundle = bundles; bundle < end; bundle++)
        for (size_t row = bundle->top; row <= bundle->bottom; row++)
            gutters[row].text[lanes - bundle->lane] = '|';
    for (const Bundle *bundle = bundles; bundle < end; bundle++) {
        draw_end(gutters, bundle, bundle->arrows->to, lanes);
        for (size_t i = 0; i < bundle->count; i++)
            draw_end(gutters, bundle, bundle->arrows[i].from, lanes);
    }
    for (size_t i = 0; i < count; i++)
        gutters[arrows[i].to].text[lanes] = '>';
    free(bundles);
    return gutters;
}
