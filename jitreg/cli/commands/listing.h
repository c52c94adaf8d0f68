/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For `jitreg symbols`: listing a perf map or jitdump with the parsers that Valgrind uses. */
#ifndef JITREG_CLI_COMMANDS_LISTING_H
#define JITREG_CLI_COMMANDS_LISTING_H

#include <stdint.h>

#include "jitreg/cli/files/unpack.h"

enum {
    JR_STREAM_BLOCK = 128 * 1024
};

typedef struct {
    const char *name; /* for messages */
    JrUnpacker *unpacker;
    char block[JR_STREAM_BLOCK];
    size_t size; /* of what is in `block`; 0 at the end */
} JrStream;

void jr_stream_advance(JrStream *stream);

void jr_list_entry(uint64_t start, uint64_t end, const char *name);

/* Parses from the current block on. Ends the program if all that it finds is bad. */
void jr_list_published(JrStream *stream);

#endif
