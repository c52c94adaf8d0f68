/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shortened names that tell their owners apart. If a label is another owner's already, it gets a
 * number, as in "Heap::Allocate #2". Nothing need be known of the owners that are yet to come. */
#ifndef JITREG_CLI_CONSOLE_LABELS_H
#define JITREG_CLI_CONSOLE_LABELS_H

#include "jitreg/base/strings.h"

enum {
    JR_LABEL_WIDTH_LEAST = 16, /* a lesser width counts as this */
    JR_LABEL_TELLING = 0,      /* as a width: the telling part, however wide */
};

/* All zeros is an empty set. */
typedef struct {
    JrStrings texts;
    JrMap owners;   /* a text, to its owner */
    JrMap counts;   /* a text without a number, to the last number that was tried with it */
    JrMap numbers;  /* such a text and an owner, to the owner's number */
    JrMap by_width; /* an owner and a width, to the name's size and the text */
} JrLabels;

typedef struct {
    const char *text; /* valid until the set is freed */
    size_t name_size; /* the rest is the note, or nothing */
} JrLabel;

/* `owner`, which is not 0, must always come with the same name. The note, such as
 * "  [libc.so.6]", follows the name if there is room beside its telling part. A second call with
 * that owner and width takes constant time. */
JrLabel jr_label(JrLabels *labels, uint32_t owner, const char *name, const char *note,
                 size_t width);

void jr_labels_free(JrLabels *labels);

#endif
