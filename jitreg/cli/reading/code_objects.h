/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ELF files that recorded code came from, and whether they are still what they were. */
#ifndef JITREG_CLI_READING_CODE_OBJECTS_H
#define JITREG_CLI_READING_CODE_OBJECTS_H

#include "jitreg/trace/code.h"

/* Start with zeros and the two pointers. */
typedef struct {
    const JrCodeTables *tables;
    const JrFunctions *functions;
    uint8_t *states; /* by object */
    size_t state_capacity;
    uint8_t *bytes;
    size_t byte_capacity;
} JrObjectFiles;

/* Warns, once, if the file is there and has changed. */
void jr_objects_check(JrObjectFiles *files, uint32_t object);

/* The bytes of a body that has an object, until the next call. If the file no longer has those of
 * the run, it gives NULL and warns once. */
const uint8_t *jr_objects_read(JrObjectFiles *files, const JrDecodedBody *body);

void jr_objects_free(JrObjectFiles *files);

#endif
