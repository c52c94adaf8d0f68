/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arrows that join jumps to their targets, in a gutter beside a listing. */
#ifndef JITREG_CLI_CODE_ARROWS_H
#define JITREG_CLI_CODE_ARROWS_H

#include <stddef.h>
#include <stdint.h>

enum {
    JR_ARROW_LANES = 5,
    JR_GUTTER_MAX = JR_ARROW_LANES + 1, /* the last character is for heads */
};

/* From one row of the listing to another. */
typedef struct {
    size_t from;
    size_t to;
    uint64_t weight; /* where lanes run out, the lightest arrows are left out */
} JrArrow;

typedef struct {
    char text[JR_GUTTER_MAX + 1];
} JrGutter;

/* Gives a gutter for each of `rows` rows, all of one width, to be freed. Arrows to one row share a
 * lane, and short ones lie inside long ones. One that is left out keeps its head. Reorders
 * `arrows`. */
JrGutter *jr_arrows_draw(JrArrow *arrows, size_t count, size_t rows);

#endif
