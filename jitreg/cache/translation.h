/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A translation as the cache keeps it: its host code, and all that the code was made from. */
#ifndef JITREG_CACHE_TRANSLATION_H
#define JITREG_CACHE_TRANSLATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    JR_EXTENTS_MAX = 3,
    JR_QUESTIONS_MAX = 256,
    JR_BLANKS_MAX = 256
};

typedef struct {
    uint64_t address;
    const uint8_t *bytes;
    uint16_t size;
} JrExtent;

/* Something that the translator asked about the run. It must get the same answer next time, unless
 * the answer only fills blanks. */
typedef struct {
    uint64_t function;
    uint64_t arguments[2];
    uint64_t answer;
    bool fills_blanks;
} JrQuestion;

/* Eight bytes of the host code that take the answer to a question. */
typedef struct {
    uint16_t offset;
    uint8_t question;
} JrBlank;

typedef struct {
    JrExtent extents[JR_EXTENTS_MAX];
    unsigned extent_count;
    unsigned decoded_count; /* of the extents; the others are code that the tool relies on */
    unsigned instructions;
    unsigned register_updates;
    const uint8_t *code;
    uint16_t code_size;
    unsigned question_count, blank_count;
    JrQuestion questions[JR_QUESTIONS_MAX];
    JrBlank blanks[JR_BLANKS_MAX];
} JrTranslation;

/* Gives the size, or 0 if it might be more than `capacity`. */
size_t jr_translation_encode(const JrTranslation *translation, uint8_t *to, size_t capacity);

/* False unless the bytes are exactly one translation with all counts and blanks in bounds. The
 * result points into them. */
bool jr_translation_decode(JrTranslation *translation, const uint8_t *bytes, size_t size);

/* What the translator is given in place of the answer to a question that fills blanks. It cannot be
 * written in fewer than eight bytes, and is unforeseeable to code that was not made to match. */
uint64_t jr_translation_placeholder(uint64_t identity, unsigned question);

/* Sets the blanks to where the code holds placeholders. False if there are too many, or if a
 * placeholder is missing, since then it may have been computed with. */
bool jr_translation_find_blanks(JrTranslation *translation, uint64_t identity);

/* Copies the code, with its blanks filled in. `to` may be the code itself. */
void jr_translation_fill_in(const JrTranslation *translation, uint8_t *to);

#endif
