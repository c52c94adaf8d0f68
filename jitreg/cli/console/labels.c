/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shortened names that tell their owners apart. */
#include "jitreg/cli/console/labels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/shorten.h"

typedef struct {
    const char *name;
    const char *note;
    size_t width;
} Request;

typedef struct {
    uint32_t text;
    size_t name_size;
} Made;

static Made make(JrLabels *labels, Request request, uint64_t number)
{
    char sign[sizeof " #18446744073709551615"] = "";
    if (number > 1)
        snprintf(sign, sizeof sign, " #%" PRIu64, number);
    char *name = jr_telling_part(request.name);
    const char *note = request.note;
    if (request.width != JR_LABEL_TELLING) {
        size_t room = request.width - strlen(sign);
        note = jr_text_width(name) + jr_text_width(note) <= room ? note : "";
        free(name);
        name = jr_shorten(request.name, room - jr_text_width(note));
    }
    char *text = jr_format("%s%s%s", name, sign, note);
    Made made = {jr_strings_add(&labels->texts, &jr_heap, text, strlen(text)),
                 strlen(name) + strlen(sign)};
    free(text);
    free(name);
    return made;
}

static bool claim(JrLabels *labels, Made made, uint32_t owner)
{
    uint64_t known = jr_map_get(&labels->owners, made.text);
    return known ? known == owner : jr_map_put(&labels->owners, &jr_heap, made.text, owner);
}

static Made make_unique(JrLabels *labels, uint32_t owner, Request request)
{
    Made made = make(labels, request, 1);
    uint32_t plain = made.text;
    uint64_t key = (uint64_t)plain << 32 | owner;
    uint64_t number = jr_map_get(&labels->numbers, key);
    if (number)
        made = make(labels, request, number);
    while (!claim(labels, made, owner)) {
        number = jr_map_get(&labels->counts, plain);
        number = number ? number + 1 : 2;
        jr_map_put(&labels->counts, &jr_heap, plain, number);
        jr_map_put(&labels->numbers, &jr_heap, key, number);
        made = make(labels, request, number);
    }
    return made;
}

JrLabel jr_label(JrLabels *labels, uint32_t owner, const char *name, const char *note, size_t width)
{
    if (width != JR_LABEL_TELLING && width < JR_LABEL_WIDTH_LEAST)
        width = JR_LABEL_WIDTH_LEAST;
    width = width < UINT32_MAX ? width : UINT32_MAX;
    uint64_t key = (uint64_t)owner << 32 | width;
    uint64_t known = jr_map_get(&labels->by_width, key);
    if (!known) {
        Made made = make_unique(labels, owner, (Request){name, note, width});
        known = (uint64_t)made.name_size << 32 | made.text;
        jr_map_put(&labels->by_width, &jr_heap, key, known);
    }
    return (JrLabel){jr_strings_text(&labels->texts, (uint32_t)known), known >> 32};
}

void jr_labels_free(JrLabels *labels)
{
    jr_strings_free(&labels->texts, &jr_heap);
    jr_map_free(&labels->owners, &jr_heap);
    jr_map_free(&labels->counts, &jr_heap);
    jr_map_free(&labels->numbers, &jr_heap);
    jr_map_free(&labels->by_width, &jr_heap);
}
